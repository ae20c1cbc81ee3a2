package xlsx

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/paraph/paraph/internal/document/sheet"
)

// significantDigits is how many a spreadsheet keeps. Any further ones are left over from binary arithmetic.
const significantDigits = 15

var (
	// literals are the parts of a number format that are shown as they stand, or not at all.
	literals = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].`)
	decimals = regexp.MustCompile(`\.(\d+)`)
)

// describe adds what a cell holds to what it shows. Stored is its value as the file has it.
func (w *workbook) describe(tab, at, stored string, cell *sheet.Cell) error {
	value, notNumber := strconv.ParseFloat(stored, 64)
	if stored != "" && notNumber != nil && !strings.Contains(stored, ":") {
		return nil
	}
	kind, err := w.GetCellType(tab, at)
	if err != nil {
		return err
	}
	switch {
	case kind == excelize.CellTypeDate:
		cell.Day, _, _ = strings.Cut(stored, "T")
	case kind != excelize.CellTypeUnset && kind != excelize.CellTypeNumber:
	case stored == "":
		formula, err := w.GetCellFormula(tab, at)
		cell.Uncalculated = formula != ""
		return err
	case notNumber == nil:
		return w.describeNumber(tab, at, value, cell)
	}
	return nil
}

func (w *workbook) describeNumber(tab, at string, value float64, cell *sheet.Cell) error {
	style, err := w.GetCellStyle(tab, at)
	if err != nil {
		return err
	}
	switch {
	case w.showsDate(style):
		if day, err := excelize.ExcelDateToTime(value, w.from1904); err == nil {
			cell.Day = day.Format(time.DateOnly)
		}
	case !strings.ContainsAny(cell.Text, "%:"): // 15% could be 15 or 0.15, and 1:30 could be 1.5 or 0.0625
		cell.Number = asShown(value, cell.Text)
	}
	return nil
}

// asShown writes a number with the decimals that its cell shows, as saving to CSV would.
// If the cell shows something else than the number rounded, such as a fraction or thousands, all decimals are kept.
func asShown(value float64, shown string) string {
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', significantDigits, 64), 64)
	places := 0
	if match := decimals.FindStringSubmatch(shown); match != nil {
		places = len(match[1])
	}
	digits, err := strconv.ParseFloat(strings.Map(onlyDigit, shown), 64)
	if scale := math.Pow10(places); err == nil && math.Abs(digits-math.Abs(value)*scale) < 0.51 {
		return strconv.FormatFloat(math.Copysign(digits/scale, value), 'f', places, 64)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

func onlyDigit(r rune) rune {
	if r < '0' || r > '9' {
		return -1
	}
	return r
}

func (w *workbook) showsDate(styleID int) bool {
	if _, known := w.dateStyles[styleID]; !known {
		style, err := w.GetStyle(styleID) // a workbook need not have styles
		w.dateStyles[styleID] = err == nil && isDateFormat(style)
	}
	return w.dateStyles[styleID]
}

func isDateFormat(style *excelize.Style) bool {
	if style.CustomNumFmt != nil {
		return strings.ContainsAny(literals.ReplaceAllString(*style.CustomNumFmt, ""), "dDyY")
	}
	// The built-in formats that show a day, with those of East Asia.
	id := style.NumFmt
	return 14 <= id && id <= 17 || id == 22 || 27 <= id && id <= 31 || id == 36 || 50 <= id && id <= 58
}
