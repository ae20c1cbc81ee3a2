package dashboard

import (
	"cmp"
	"log/slog"
	"slices"
	"strconv"

	"github.com/paraph/paraph/internal/app/documents"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/render/spreadsheet"
)

// signerValues is what one signer entered.
type signerValues struct {
	*document.Signer
	Rows []valueRow
}

type valueRow struct {
	document.Field
	Rules document.FieldRules
	// Text is empty for a field that was left so.
	Text string
}

// Caption is what the sender knows the field by.
func (r valueRow) Caption() lang.Text {
	if words := cmp.Or(r.Label, r.Name); words != "" {
		return lang.Verbatim(words)
	}
	return lang.T("dashboard.values.on_page").With(r.Rules.LongName, r.Page)
}

// IsFile reports whether Text names an attachment.
func (r valueRow) IsFile() bool { return r.Rules.Input == document.FileInput }

// values leaves out signatures and initials, which are no data, and the repeats of a named field.
func (q *request) values(d *document.Document) ([]signerValues, error) {
	values, err := q.Documents.Values(q.ctx, q.by, d)
	if err != nil {
		return nil, err
	}
	rows := map[string][]valueRow{}
	for _, v := range values {
		rules, err := v.Field.Type.Rules()
		if err != nil {
			return nil, err
		}
		row, signerID := valueRow{v.Field, rules, q.valueText(v.Value)}, v.Field.SignerID
		repeats := func(other valueRow) bool { return other.Name == row.Name && other.Text == row.Text }
		if rules.Input != document.HandwritingInput && (row.Name == "" || row.IsFile() || !slices.ContainsFunc(rows[signerID], repeats)) {
			rows[signerID] = append(rows[signerID], row)
		}
	}
	var all []signerValues
	for i, s := range d.Signers {
		if len(rows[s.ID]) > 0 {
			all = append(all, signerValues{&d.Signers[i], rows[s.ID]})
		}
	}
	return all, nil
}

func (q *request) valueText(value any) string {
	switch value {
	case true:
		return lang.T("dashboard.values.yes").In(q.site.Language(q.r))
	case false:
		return lang.T("dashboard.values.no").In(q.site.Language(q.r))
	}
	text, _ := value.(string)
	return text
}

// addValues lets the page stand without the values, since it is also where trouble with a document's files is shown.
func (q *request) addValues(detail *documentDetail) {
	var err error
	if detail.Values, err = q.values(detail.Document); err != nil {
		slog.ErrorContext(q.ctx, "a document's page is shown without its entries", "document_id", detail.ID, "error", err)
		detail.ValuesUnreadable = true
	}
}

func downloadValues(q *request) error {
	d, err := q.Documents.Get(q.ctx, q.by, q.id("id"))
	if err != nil {
		return err
	}
	values, err := q.values(d)
	if err != nil {
		return err
	}
	content, err := valuesCSV(values, q.site.Language(q.r))
	if err != nil {
		return err
	}
	return q.attach(documents.FileOf(d, "-entries.csv", content), spreadsheet.MediaType)
}

func valuesCSV(values []signerValues, language lang.Language) ([]byte, error) {
	var heading []string
	for _, column := range []lang.Text{
		lang.T("dashboard.values.column.signer"), lang.T("dashboard.values.column.email"), lang.T("dashboard.values.column.name"),
		lang.T("dashboard.values.column.label"), lang.T("dashboard.values.column.type"), lang.T("dashboard.values.column.page"),
		lang.T("dashboard.values.column.value"),
	} {
		heading = append(heading, column.In(language))
	}
	sheet, lines := spreadsheet.In(language), [][]string{heading}
	for _, signer := range values {
		for _, row := range signer.Rows {
			value := sheet.Text(row.Text)
			if row.Rules.Control == document.DecimalControl {
				value = sheet.Number(row.Text)
			}
			lines = append(lines, []string{
				sheet.Text(signer.Name), sheet.Text(signer.Email), sheet.Text(row.Name), sheet.Text(row.Label), string(row.Type), strconv.Itoa(row.Page), value,
			})
		}
	}
	return sheet.File(lines)
}
