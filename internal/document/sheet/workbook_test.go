package sheet_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/paraph/paraph/internal/batch"
	"github.com/paraph/paraph/internal/document/sheet/xlsx"
)

const firstSheet = "Sheet1"

type workbook struct {
	*excelize.File
	t *testing.T
}

func newWorkbook(t *testing.T, rows ...[]any) workbook {
	w := workbook{excelize.NewFile(), t}
	w.fill(firstSheet, rows...)
	return w
}

func (w workbook) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w workbook) fill(tab string, rows ...[]any) {
	_, err := w.NewSheet(tab)
	w.must(err)
	for i, row := range rows {
		w.must(w.SetSheetRow(tab, fmt.Sprint("A", i+1), &row))
	}
}

// format takes the number of a built-in format, or the code of another.
func (w workbook) format(at string, format any) {
	var style excelize.Style
	if code, custom := format.(string); custom {
		style.CustomNumFmt = &code
	} else {
		style.NumFmt = format.(int)
	}
	id, err := w.NewStyle(&style)
	w.must(err)
	w.must(w.SetCellStyle(firstSheet, at, at, id))
}

// saved replaces text in the workbook's parts, for what only a spreadsheet writes.
func (w workbook) saved(pairs ...string) []byte {
	plain, err := w.WriteToBuffer()
	w.must(err)
	parts, err := zip.NewReader(bytes.NewReader(plain.Bytes()), int64(plain.Len()))
	w.must(err)
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, part := range parts.File {
		var content bytes.Buffer
		from, err := part.Open()
		w.must(err)
		_, err = content.ReadFrom(from)
		w.must(err)
		to, err := archive.Create(part.Name)
		w.must(err)
		_, err = strings.NewReplacer(pairs...).WriteString(to, content.String())
		w.must(err)
	}
	w.must(archive.Close())
	return file.Bytes()
}

func readWorkbook(content []byte) ([]batch.Row, error) {
	file, err := xlsx.Read(content, lease("Tenant"), checkOf(lease("Tenant")))
	return file.Rows, err
}

func TestAWorkbookReadsAsTheCleanFile(t *testing.T) {
	for _, from1904 := range []bool{false, true} {
		w := newWorkbook(t)
		w.must(w.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}))
		w.fill(firstSheet, []any{"Tenants"}, nil,
			[]any{nil, "Email", "Name", "Language", "Straße", "Rent", "Start date", "Pets", "Room", "Pay"},
			[]any{nil, "zoe@example.com ", "Zoë Müller", "de", "Ring 1, left\nKöln", 1234.5, today, true, "café", "Yearly"}, nil,
			[]any{nil, "ben@example.com", nil, nil, nil, nil, nil, false})
		w.must(w.MergeCell(firstSheet, "A1", "J1"))
		w.format("F4", `#,##0.00\ "€"`)
		w.format("G4", "mm/dd/yy")
		w.fill("Notes", []any{"Name"}, []any{"Ask Ben"})
		w.fill("Last year", []any{"email"}, []any{"old@example.com"})
		w.must(w.SetSheetVisible("Last year", false))
		rows, err := readWorkbook(w.saved("<v>1234.5</v>", "<f>2469/2</f><v>1234.5</v>"))
		wantClean(t, rows, err, 4, 6)
	}
}

func TestACellOfAWorkbookGivesWhatItShows(t *testing.T) {
	for _, c := range []struct {
		column              string
		value, format, want any
	}{
		{"rent", 1.234, 0, "1.234"}, {"rent", 1234, 3, "1234"}, {"rent", 0.30000000000000004, 0, "0.3"}, {"rent", 1000.0 / 3, 2, "333.33"},
		{"rent", -5.5, "0.00;(0.00)", "-5.50"}, {"rent", 0.5, 12, "0.5"}, {"rent", "1.234,50", 49, "1234.50"},
		{"start_date", today, 14, "2027-03-02"}, {"start_date", today, "[$-407]d. mmmm yyyy", "2027-03-02"},
		{"Straße", today, 14, "2027-03-02"}, {"Straße", 1067, "00000", "01067"}, {"Straße", 4915123456789, 0, "4915123456789"}, {"Straße", 0.15, 9, "15%"},
		{"room", 2, `"No. "0`, "2"}, {"pets", 1, 0, true},
	} {
		w := newWorkbook(t, []any{"email", c.column}, []any{"a@example.com", c.value})
		w.format("B2", c.format)
		if rows, err := readWorkbook(w.saved()); err != nil || rows[0].Use.Values[c.column] != c.want {
			t.Errorf("%+v gives %+v, %v", c, rows, err)
		}
	}
}

func TestAMergedCellCountsForEachOfItsRows(t *testing.T) {
	w := newWorkbook(t, []any{"email", "room"}, []any{"a@example.com", "Loft"}, []any{"b@example.com"}, []any{"c@example.com"})
	w.must(w.MergeCell(firstSheet, "B2", "B3"))
	if rows, err := readWorkbook(w.saved()); err != nil || rows[1].Use.Values["room"] != "Loft" || rows[2].Use.Values["room"] != nil {
		t.Errorf("got %+v, %v", rows, err)
	}
}

func TestWhatAWorkbookLeavesOpenIsRefused(t *testing.T) {
	w := newWorkbook(t, []any{"email", "rent", "start_date"},
		[]any{"a@b.de", "1.234", 46448}, []any{"b@b.de", 0.15, time.Hour}, []any{"c@b.de", 777}, []any{"d@b.de"})
	w.format("B3", 9)
	w.must(w.SetRowVisible(firstSheet, 5, false))
	_, err := readWorkbook(w.saved("<v>777</v>", "<f>B2*2</f><v></v>"))
	wantFaults(t, err, "Row 2, column “rent”: “1.234” can be", "Row 2, column “start_date”: “46448” is not a date.", "Row 3, column “rent”: “15%” is not a number.",
		"Row 3, column “start_date”: ", "Row 4, column “rent”: The formula was saved without its result.", "Row 5: This row is hidden")

	w.fill("April", []any{"email"}, []any{"e@b.de"})
	_, err = readWorkbook(w.saved())
	wantFaults(t, err, "Several sheets have rows for this template: Sheet1, April.")
}

func TestAWorkbookThatIsBrokenOrTooLargeIsRefused(t *testing.T) {
	w := newWorkbook(t, []any{"email"}, []any{"a@b.de"})
	whole := w.saved()
	for _, content := range [][]byte{whole[:len(whole)/2], []byte("\xD0\xCF\x11\xE0 an old workbook"), w.saved("<sheets>", "<other>", "</sheets>", "</other>")} {
		if _, err := readWorkbook(content); xlsx.IsWorkbook(content) {
			wantFaults(t, err, "The file cannot be read as an XLSX workbook.")
		} else {
			t.Errorf("%.8q is not taken for a workbook", content)
		}
	}
	_, err := readWorkbook(w.saved("<sheetData>", "<sheetData>"+strings.Repeat(" ", 33<<20)))
	wantFaults(t, err, "The workbook is larger than 32 MB unpacked")
	_, err = readWorkbook(w.saved("</sheetData>", strings.Repeat(`<row><c><v>1</v></c></row>`, 2*batch.MaxRows)+"</sheetData>"))
	wantFaults(t, err, "The file has more than 5000 rows.")
}
