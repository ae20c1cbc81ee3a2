package report

import (
	"fmt"
	"strconv"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf/sheet"
	"github.com/paraph/paraph/internal/render/style"
)

var anchorColumns = []column{
	{lang.T("report.page"), 36},
	{lang.T("report.position"), 100},
	{lang.T("report.text"), 214},
	{lang.T("report.field"), 130},
}

// anchors lists the placeholders that became fields. A document without any has no such section.
func (r *report) anchors() {
	var rows []sheet.Block
	for _, f := range r.doc.Fields {
		if f.Anchor == nil {
			continue
		}
		cell := func(i int, s string) sheet.Block { return r.Text(s, anchorColumns[i].room(), style.Body) }
		signer := r.Text(r.signerName(f.SignerID), anchorColumns[3].room(), style.Small)
		rows = append(rows, tableRow(anchorColumns,
			cell(0, strconv.Itoa(f.Anchor.Page)),
			cell(1, fmt.Sprintf("x %.0f, y %.0f", f.Anchor.X, f.Anchor.Y)),
			cell(2, f.Anchor.Text),
			sheet.Stack(cell(3, r.word(fieldTypes, string(f.Type))), signer),
		))
	}
	if len(rows) == 0 {
		return
	}
	head := r.tableHead(anchorColumns)
	r.Table(sheet.Stack(r.heading(lang.T("report.anchors_found")), r.remark(lang.T("report.placeholders_in_text_became")), head), head, rows)
}
