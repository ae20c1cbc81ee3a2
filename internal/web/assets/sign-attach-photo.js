// Makes a picture into one that can be attached.

// An A4 page at 300 dpi, and within the canvas that every phone can make.
const longestSide = 3508;

/**
 * Returns a picture that is too large, or of another type than JPEG and PNG, as a JPEG. Any other file is returned as it is.
 * @param {File} file
 * @param {number} maxBytes
 */
export async function fitted(file, maxBytes) {
  if (file.size <= maxBytes && (!file.type.startsWith("image/") || /^image\/(jpeg|png)$/.test(file.type))) return file;
  const picture = await createImageBitmap(file).catch(() => undefined);
  if (!picture) return file;
  const scale = Math.min(1, longestSide / Math.max(picture.width, picture.height));
  const canvas = document.createElement("canvas");
  canvas.width = Math.ceil(picture.width * scale);
  canvas.height = Math.ceil(picture.height * scale);
  const context = canvas.getContext("2d");
  if (!context) return file;
  context.fillStyle = "white"; // JPEG would turn what is transparent black
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.imageSmoothingQuality = "high";
  context.drawImage(picture, 0, 0, canvas.width, canvas.height);
  picture.close();
  for (const quality of [0.85, 0.6, 0.3]) {
    /** @type {Blob | null} */
    const jpeg = await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", quality));
    if (jpeg && jpeg.size <= maxBytes) return new File([jpeg], `${file.name.replace(/\.\w+$/, "")}.jpg`, { type: jpeg.type });
  }
  return file;
}
