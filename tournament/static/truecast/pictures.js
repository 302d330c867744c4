// The server's font lacks many scripts, so a PNG is drawn here from the SVG, in the reader's fonts.
const WIDTH = 1200;

async function drawn(svg) {
  const image = new Image();
  image.src = svg;
  await image.decode();
  const canvas = document.createElement("canvas");
  canvas.width = WIDTH;
  canvas.height = Math.round((WIDTH * image.height) / image.width);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL("image/png");
}

document.addEventListener("click", async (click) => {
  const link = click.target.closest(".downloads a");
  if (!link?.pathname.endsWith(".png")) return;
  click.preventDefault();
  const file = document.createElement("a");
  file.download = link.pathname.split("/").pop();
  try {
    file.href = await drawn(link.pathname.replace(/png$/, "svg") + link.search);
    file.click();
  } catch {
    location.assign(link.href); // the server sends its own picture, or says why it cannot
  }
});
