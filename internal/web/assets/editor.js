// Starts the field editor. Saving comes last: it loads the draft, which the others then draw.

import { start } from "./editor-draft.js";
import { startHistory } from "./editor-history.js";
import { startInspector } from "./editor-inspector.js";
import { startKeyboard } from "./editor-keyboard.js";
import { startPDFForm } from "./editor-pdf-form.js";
import { startPointer } from "./editor-pointer.js";
import { startSaving } from "./editor-save.js";
import { startSending } from "./editor-send.js";
import { startSheets } from "./editor-sheets.js";
import { startSigners } from "./editor-signers.js";
import { startTemplate } from "./editor-template.js";
import { startTools } from "./editor-tools.js";
import { startUndo } from "./editor-undo.js";

startHistory();
startUndo();
startSigners();
startSheets();
startTools();
startPDFForm();
startInspector();
startPointer();
startKeyboard();
if (start.is_template) startTemplate();
else startSending();
startSaving();
