// The server writes times in UTC. This shows them in the reader's own zone.

import { dateFormat } from "./locale.js";

const format = dateFormat({ dateStyle: "medium", timeStyle: "short" });

for (const time of document.querySelectorAll("time")) {
  time.title = time.textContent ?? "";
  time.textContent = format.format(new Date(time.dateTime));
}
