"""Each tournament's hash chain, through which every change goes."""
