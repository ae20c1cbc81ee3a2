package sheet_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/batch"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/document/sheet"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

var today = time.Date(2027, time.March, 2, 9, 0, 0, 0, time.UTC)

func field(kind document.FieldType, members document.FieldMembers) document.Field {
	return document.Field{Type: kind, FieldMembers: members, Box: document.Box{Page: 1, X: 72, Y: 72, Width: 160, Height: 24}}
}

// lease has a field of each kind that takes a value, all of which are the first role's.
func lease(roles ...string) document.Template {
	t := document.Template{Document: &document.Document{
		ID: "lease", Owner: document.Owner{Mode: account.Test}, Status: document.Draft, Reuse: &document.Reuse{Name: "Lease"},
		Preparation: document.Preparation{Stage: document.Ready, PageCount: 1},
	}}
	for _, role := range roles {
		t.Signers = append(t.Signers, document.Signer{ID: role, Name: role, Status: document.Awaited})
		add(t, role, field(document.Signature, document.FieldMembers{}))
	}
	add(t, roles[0],
		field(document.CustomText, document.FieldMembers{Name: "Straße"}),
		field(document.Number, document.FieldMembers{Name: "rent", Max: "2000000"}),
		field(document.DateInput, document.FieldMembers{Name: "start_date"}),
		field(document.Checkbox, document.FieldMembers{Name: "pets"}),
		field(document.Choice, document.FieldMembers{Name: "room", Options: []string{"Café", "Loft", "2"}}),
		field(document.Radio, document.FieldMembers{Name: "pay", Option: "Monthly"}),
		field(document.Radio, document.FieldMembers{Name: "pay", Option: "Yearly"}),
	)
	return t
}

func add(t document.Template, role string, fields ...document.Field) {
	for _, f := range fields {
		f.ID, f.SignerID = fmt.Sprint("field", len(t.Fields)), role
		t.Fields = append(t.Fields, f)
	}
}

func checkOf(t document.Template) sheet.Check {
	return func(use document.Use) error {
		_, _, err := t.Make(use, document.Making{ID: "new", Layout: &document.Layout{Pages: []document.Size{{Width: 595, Height: 842}}}}, today)
		return err
	}
}

func readCSV(t document.Template, content string) ([]batch.Row, error) {
	file, err := sheet.ReadCSV([]byte(content), t, checkOf(t))
	return file.Rows, err
}

const clean = `email,name,language,Straße,rent,start_date,pets,room,pay
zoe@example.com,Zoë Müller,de,"Ring 1, left
Köln",1234.50,2027-03-02,yes,Café,Yearly
ben@example.com,,,,,,no,,
`

func wantClean(t *testing.T, rows []batch.Row, err error, first, second int) {
	t.Helper()
	want := []batch.Row{
		{Number: first, Use: document.Use{
			Signers:   []document.RoleSigner{{Role: "Tenant", Email: "zoe@example.com", Name: "Zoë Müller", SignerOptions: document.SignerOptions{Language: "de"}}},
			Values:    map[string]any{"Straße": "Ring 1, left\nKöln", "rent": "1234.50", "start_date": "2027-03-02", "pets": true, "room": "Café", "pay": "Yearly"},
			Variables: document.Variables{},
		}},
		{Number: second, Use: document.Use{
			Signers: []document.RoleSigner{{Role: "Tenant", Email: "ben@example.com"}}, Values: map[string]any{"pets": false}, Variables: document.Variables{},
		}},
	}
	if err != nil || !reflect.DeepEqual(rows, want) {
		t.Errorf("got %+v, %v\nwant %+v", rows, err, want)
	}
}

func cleanRecords(t *testing.T) [][]string {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(clean)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return records
}

func written(t *testing.T, separator rune, records [][]string, change func(string) string) string {
	t.Helper()
	for _, record := range records {
		for i := range record {
			record[i] = change(record[i])
		}
	}
	var file bytes.Buffer
	writer := csv.NewWriter(&file)
	writer.Comma = separator
	if err := writer.WriteAll(records); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestAFileAsItIsReallySavedReadsAsACleanOne(t *testing.T) {
	with := func(separator rune) string { return written(t, separator, cleanRecords(t), strings.Clone) }
	replaced := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	for name, c := range map[string]struct {
		file          string
		first, second int
	}{
		"clean":              {clean, 2, 3},
		"semicolons":         {with(';'), 2, 3},
		"tabs":               {with('\t'), 2, 3},
		"a stated separator": {"\uFEFFsep=|\r\n" + with('|'), 2, 3},
		"a byte order mark":  {"\uFEFF" + replaced("email,", `"email",`), 2, 3},
		"CRLF":               {replaced("\n", "\r\n"), 2, 3},
		"CR":                 {replaced("\n", "\r"), 2, 3},
		"blank rows":         {"\n" + replaced("\nben", "\n\n,,,\n \u00a0\nben") + ",,,,,,FALSE,,\n\n", 3, 7},
		"empty columns":      {replaced("pay\n", "pay,,Notes,\n", "Yearly\n", "Yearly,,,,,\n"), 2, 3},
		"short rows":         {replaced("no,,\n", "no"), 2, 3},
		"a title":            {"Tenants, \"new\", March\nName\n\n" + with(';'), 5, 6},
		"padding":            {written(t, ',', cleanRecords(t), func(cell string) string { return "\u00a0" + cell + " \u200b" }), 2, 3},
		"spaces after comma": {replaced(`,"Ring`, `, "Ring`), 2, 3},
		"a wrapped name":     {replaced("Zoë Müller", "\"Zoë\u00a0\nMüller\""), 2, 3},
		"decomposed accents": {replaced("ë", "e\u0308", "ü", "u\u0308", "é", "e\u0301", "ö", "o\u0308"), 2, 3},
		"other headings":     {replaced("email,name,language,Straße", "TENANT E-Mail,tenant_name,Sprache,STRASSE", "start_date", "Start Date *"), 2, 3},
		"a column left out":  {replaced("pay\n", "pay,# rent\n", "Yearly\n", "Yearly,17\n"), 2, 3},
		"German values":      {replaced(",de,", ",Deutsch,", "1234.50", `"1.234,50 €"`, "2027-03-02", "2.3.2027", "yes", "WAHR", ",no,", ",FALSCH,", "Café", "CAFÉ", "Yearly", "yearly"), 2, 3},
	} {
		t.Run(name, func(t *testing.T) {
			rows, err := readCSV(lease("Tenant"), c.file)
			wantClean(t, rows, err, c.first, c.second)
		})
	}
}

func TestEachSpellingOfAValueGivesThatValue(t *testing.T) {
	for column, spellings := range map[string]map[string]any{
		"rent": {
			"1,234.50": "1234.50", "1\u202f234,5": "1234.5", "1'234.50": "1234.50", "$1,234,567": "1234567", "1.234.567": "1234567", "12,34,567": "1234567",
			"0,125": "0.125", "1234.567": "1234.567", "1,2340": "1.2340", "−7": "-7", "+7": "7", "-€5": "-5", ".5": ".5",
		},
		"start_date": {
			"2027/3/2": "2027-03-02", "13/03/2027": "2027-03-13", "3/13/2027": "2027-03-13", "03/03/2027": "2027-03-03", "2027-03-02T00:00:00": "2027-03-02",
			"02.03.2027 00:00": "2027-03-02", "March 2, 2027": "2027-03-02", "2. März 2027": "2027-03-02", "02-MAR-2027": "2027-03-02",
		},
		"pets":   {"TRUE": true, "x": true, "Ja": true, "1": true, "false": false, "0": false},
		"Straße": {`5" pipe`: `5" pipe`, "007": "007", "=A1": "=A1", "'90s": "'90s", "'01067": "01067", "'+49 30 1": "+49 30 1"},
	} {
		for typed, want := range spellings {
			rows, err := readCSV(lease("Tenant"), "email;"+column+"\na@example.com;"+typed)
			if err != nil || rows[0].Use.Values[column] != want {
				t.Errorf("%s gives %+v, %v; want %v", typed, rows, err, want)
			}
		}
	}
}

// wantFaults takes the start of each fault's message.
func wantFaults(t *testing.T, err error, starts ...string) {
	t.Helper()
	var messages []string
	for _, fault := range problem.From(err).Faults {
		messages = append(messages, fault.Message.In(lang.English))
	}
	if len(messages) != len(starts) {
		t.Fatalf("got %q (%v), want %q", messages, err, starts)
	}
	for i, start := range starts {
		if !strings.HasPrefix(messages[i], start) {
			t.Errorf("got %q, want %q", messages[i], start)
		}
	}
}

func TestWhatIsWrongOrAmbiguousIsRefusedWithItsPlace(t *testing.T) {
	for file, want := range map[string][]string{
		"":                                       {"The file is empty."},
		"a@example.com,Ann":                      {"No row of headings was found."},
		"ann@b.de\nemail\nzoe@b.de":              {"Row 1: This row is above the headings."},
		"email\n\n":                              {"Row 1: Nothing is below"},
		"name\nAnn":                              {"Row 1, column “Tenant email”: This column is missing."},
		"email,name\n\na@example.com,Zo\xeb":     {"Row 3: The file is not UTF-8"},
		"e\x00m\x00":                             {"Row 1: The file is not UTF-8"},
		"email,name\na@b.de,\"Ann\nb@b.de,Ben":   {"Row 2: A quotation mark is not closed"},
		"email,name\na@b.de,Doe, Ann":            {"Row 2, column “C”: “Ann” is in a column without a heading."},
		"email,rent,Rent\na@b.de,1,2":            {"Row 1, column “Rent”: Columns B and C mean the same."},
		"email,rnet\na@b.de,1":                   {"Row 1, column “rnet”: The template has no such column. Did you mean rent?"},
		"emial,name\na@b.de,Ann":                 {"Row 1, column “emial”: The template has no such column. Did you mean Tenant email?"},
		"Surname,email\nDoe,\nRoe,r@b.de":        {"Row 2, column “email”: The email address is missing."},
		"email;rent\na@b.de;1,234\nb@b.de;1.234": {"Row 2, column “rent”: “1,234” can be a whole number or have three decimals. Write 1234 for the first, or 1,2340", "Row 3, column “rent”: “1.234” can be"},
		"email;rent\na@b.de;1,2,3\nb@b.de;15%":   {"Row 2, column “rent”: “1,2,3” is not a number.", "Row 3, column “rent”: “15%” is not a number."},
		"email,Start date\na@b.de,02/03/2027\nb@b.de,2.3.27\nc@b.de,30.2.2027": {
			"Row 2, column “Start date”: “02/03/2027” can have the day or the month first. Write 2027-03-02 or 2027-02-03.",
			"Row 3, column “Start date”: “2.3.27” does not have the whole year.", "Row 4, column “Start date”: “30.2.2027” is not a date.",
		},
		"email,Straße,name\na@b.de,4.91512E+12,#N/A": {"Row 2, column “Straße”: The spreadsheet has shortened", "Row 2, column “name”: The cell shows the error #N/A."},
		"Tenants\nE-Mail,pets,room,rent,language\nann,perhaps,Attic,3000000,\n,x,,,\nb@b.de,,,,Latin": {
			"Row 3, column “pets”: “perhaps” is neither", "Row 3, column “room”: “Attic” is not among the options. Write one of these: Café, Loft, 2.",
			"Row 3, column “E-Mail”: ", "Row 3, column “rent”: ", "Row 4, column “E-Mail”: The email address is missing.", "Row 5, column “language”: ",
		},
	} {
		t.Run(file, func(t *testing.T) {
			_, err := readCSV(lease("Tenant"), file)
			wantFaults(t, err, want...)
		})
	}
}

func TestAColumnThatMeansNothingIsIgnoredAndNamed(t *testing.T) {
	template := lease("Tenant")
	content := strings.NewReplacer("pay\n", "pay,Notes,Department,Email 2,Unused,# own\n", "Yearly\n", "Yearly,#N/A,Sales,z@example.com,,x\n").Replace(clean)
	file, err := sheet.ReadCSV([]byte(content), template, checkOf(template))
	if wantClean(t, file.Rows, err, 2, 3); !reflect.DeepEqual(file.Ignored, []string{"Notes", "Department", "Email 2"}) {
		t.Errorf("ignored are %q", file.Ignored)
	}
}

func TestAHeadingWithoutItsRoleOrByItsLabelIsNotIgnored(t *testing.T) {
	template := lease("Tenant", "Landlord")
	template.Fields[3].Label = "Monthly amount"
	_, err := readCSV(template, "tenant email,landlord email,Name,Monthly Amount\na@b.de,b@b.de,Ann,5")
	wantFaults(t, err, "Row 1, column “Name”: The template has no such column. Did you mean Tenant name, Landlord name?",
		"Row 1, column “Monthly Amount”: The template has no such column. Did you mean rent?")
}

func TestAValueThatNoSignerCouldEnterIsNeeded(t *testing.T) {
	template := lease("Tenant")
	add(template, "Tenant", field(document.CustomText, document.FieldMembers{Name: "unit", ReadOnly: true}))
	_, err := readCSV(template, "email\na@b.de")
	wantFaults(t, err, "Row 1, column “unit”: This column is missing.")
	_, err = readCSV(template, "email,unit\na@b.de,4a\nb@b.de,")
	wantFaults(t, err, "Row 3, column “unit”: “unit” needs a value")
}

func TestARefusalNamesRowAndColumnForPrograms(t *testing.T) {
	_, err := readCSV(lease("Tenant", "Landlord"), "landlord email,tenant email\nann,b@b.de")
	refusal := problem.From(err)
	if len(refusal.Faults) != 1 || !reflect.DeepEqual(refusal.Faults[0].Place, []any{"rows", 2, "landlord email"}) || refusal.Message() != refusal.Faults[0].Message {
		t.Errorf("got %+v", refusal)
	}
}

// clashing has names that only a longer heading tells apart.
func clashing() document.Template {
	t := lease("Tenant")
	t.Variables = document.Variables{"rent": "[rent]"}
	add(t, "Tenant", field(document.CustomText, document.FieldMembers{Name: "name", MaxLength: 3}),
		field(document.Number, document.FieldMembers{Name: "Name", Min: "1.125"}), field(document.Checkbox, document.FieldMembers{Name: "# keys", Checked: true}))
	return t
}

func TestANameWithTwoMeaningsNeedsALongerHeading(t *testing.T) {
	_, err := readCSV(clashing(), "email,rent,# keys\na@b.de,5,")
	wantFaults(t, err, "Row 1, column “rent”: This heading can mean several things. Rename it to one of these: field rent, variable rent.",
		"Row 2, column “# keys”: The template has this box ticked")
	_, err = readCSV(clashing(), "email,field rent\na@b.de,5")
	wantFaults(t, err, "Row 1, column “variable rent”: This column is missing.")

	rows, err := readCSV(clashing(), "email,rent,Variable rent,Tenant name,field name,field Name\na@b.de,5,five,Ann,Bo,7")
	if err != nil {
		t.Fatal(err)
	}
	use := rows[0].Use
	if use.Signers[0].Name != "Ann" || use.Variables["rent"] != "five" || !reflect.DeepEqual(use.Values, map[string]any{"rent": "5", "name": "Bo", "Name": "7"}) {
		t.Errorf("got %+v", use)
	}
}

func TestTheSampleIsAGoodFile(t *testing.T) {
	for _, template := range []document.Template{lease("Tenant"), lease("Tenant", "Landlord"), clashing()} {
		for _, language := range []lang.Language{lang.English, lang.German} {
			headings, cells := sheet.Sample(template, language, today)
			var row []string
			for _, cell := range cells {
				row = append(row, cell.Text)
			}
			rows, err := readCSV(template, written(t, ';', [][]string{headings, row}, strings.Clone))
			if err != nil || len(rows) != 1 || len(rows[0].Use.Values) != len(template.Slots()) {
				t.Errorf("%q with %q gives %+v, %v", headings, row, rows, err)
			}
		}
	}
}

func TestTheLimitsAreCheckedBeforeAnyRow(t *testing.T) {
	checked := 0
	read := func(rows int, row string) ([]batch.Row, error) {
		file, err := sheet.ReadCSV([]byte("email\n"+strings.Repeat(row, rows)), lease("Tenant"), func(document.Use) error {
			checked++
			return nil
		})
		return file.Rows, err
	}
	for _, count := range []int{batch.MaxRows + 1, 200_000} {
		_, err := read(count, "a@b.de\n")
		wantFaults(t, err, "The file has more than 5000 rows.")
	}
	if _, err := read(sheet.MaxBytes, "\n"); !problem.Is(err, problem.PayloadTooLarge) || checked > 0 {
		t.Errorf("got %v after %d checks", err, checked)
	}
	if rows, err := read(batch.MaxRows, "a@b.de\n\n"); err != nil || len(rows) != batch.MaxRows {
		t.Errorf("got %d rows, %v", len(rows), err)
	}
	if _, err := read(batch.MaxRows, "#REF!\n"); len(problem.From(err).Faults) != 101 {
		t.Errorf("got %d faults", len(problem.From(err).Faults))
	}
}
