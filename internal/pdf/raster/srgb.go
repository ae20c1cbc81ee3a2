package raster

// SRGB is the source of a calibrated colour space close to sRGB, which PDF/A allows with any output intent.
const SRGB = "[/CalRGB << /WhitePoint [0.9505 1 1.089] /Gamma [2.2 2.2 2.2]" +
	" /Matrix [0.4124 0.2126 0.0193 0.3576 0.7152 0.1192 0.1805 0.0722 0.9505] >>]"
