// The other pages refuse to be framed, so their links must leave the frame.
for (const link of document.links) link.target = "_blank";
