// Looks at what a page has beneath its fields, so that a field's name is never written over print.

import { all, numbers } from "./sign-dom.js";

// In shades of grey from 0 to 255: the most that blank paper varies, and the lightest that still counts as dark.
const paperGrain = 40;
const dark = 110;
// A field often fills a table's cell, whose lines are not in the name's way.
const marginPoints = 2;
// The name's size follows the field's, as in the style sheet.
const nameShareOfHeight = 0.7;
const nameShareOfWidth = 0.19;
const largestNamePixels = 15;

const canvas = document.createElement("canvas");

/**
 * Returns the darkest, the lightest and the mean shade of a part of a picture.
 * @param {HTMLImageElement} picture
 * @param {number} scale pixels for each point
 * @param {number[]} page the page's width and height, in points
 * @param {number[]} part x, y, width and height, in points
 */
function shades(picture, scale, [pageWidth, pageHeight], [x, y, width, height]) {
  canvas.width = Math.max(1, width * scale);
  canvas.height = Math.max(1, height * scale);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
  context.drawImage(picture, -x * scale, -y * scale, pageWidth * scale, pageHeight * scale);
  const { data: pixels } = context.getImageData(0, 0, canvas.width, canvas.height);
  let [darkest, lightest, sum] = [255, 0, 0];
  for (let i = 0; i < pixels.length; i += 4) {
    const shade = 0.3 * pixels[i] + 0.59 * pixels[i + 1] + 0.11 * pixels[i + 2];
    darkest = Math.min(darkest, shade);
    lightest = Math.max(lightest, shade);
    sum += shade;
  }
  return { darkest, lightest, mean: sum / (pixels.length / 4) };
}

/**
 * Gives each field of a page the class "on-blank" if its name has room, and "on-dark" if the page is dark there.
 * @param {HTMLElement} sheet
 * @param {HTMLImageElement} picture
 */
export function lookBeneathFields(sheet, picture) {
  const page = numbers(sheet, "size");
  const scale = 1000 / Math.max(...page);
  for (const spot of all(".spot[data-id]", sheet)) {
    const [x, y, width, height] = numbers(spot, "box");
    // Zoomed out, the name is at its largest against the page.
    const largest = (largestNamePixels * page[0]) / Math.min(sheet.clientWidth, innerWidth);
    const line = Math.min(height * nameShareOfHeight, width * nameShareOfWidth, largest);
    const { darkest, lightest, mean } = shades(picture, scale, page, [x + marginPoints, y + (height - line) / 2, width - 2 * marginPoints, line]);
    spot.classList.toggle("on-blank", lightest - darkest <= paperGrain);
    spot.classList.toggle("on-dark", mean <= dark);
  }
}
