package document

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/problem"
)

var (
	savedAt     = time.Date(2027, 3, 2, 9, 0, 0, 0, time.UTC)
	leaseLayout = &Layout{Pages: []Size{a4, a4}}
)

// leaseDraft has a tenant with named fields, and a landlord who approves in the same group.
func leaseDraft(t *testing.T) *Document {
	t.Helper()
	d := &Document{
		ID: uuid.NewString(), Owner: Owner{AccountID: "a", Mode: account.Live}, File: File{Filename: "lease.pdf", ContentType: PDF}, Status: Draft,
		Preparation: Preparation{Stage: Ready, Scan: ScanClean, Upload: uuid.NewString(), WorkingSHA256: "w", PageCount: 2},
	}
	field := func(kind FieldType, members FieldMembers) FieldSpec {
		return FieldSpec{Type: kind, FieldMembers: members, Box: Box{1, 72, 72, 180, 40}}
	}
	for _, spec := range []SignerSpec{
		{Email: "anna@secret.example", Name: "Anna Secret", SignerOptions: SignerOptions{Group: 1, Language: "de", AllowForwarding: true}, Fields: []FieldSpec{
			field(Signature, FieldMembers{Name: "mark"}), field(CustomText, FieldMembers{Name: "city", MaxLength: 5, Value: "Bonn"}), field(CustomText, FieldMembers{Name: "city"}),
			field(Checkbox, FieldMembers{Name: "pets"}), field(Radio, FieldMembers{Name: "pay", Option: "cash", Checked: true}), field(Radio, FieldMembers{Name: "pay", Option: "card"}),
		}},
		{Email: "bert@secret.example", Delivery: InPerson, SignerOptions: SignerOptions{Group: 1, Action: ToApprove, Verification: EmailCode}},
	} {
		if _, err := d.AddSigner(spec, leaseLayout); err != nil {
			t.Fatal(err)
		}
	}
	return d
}

func templateOf(t *testing.T, d *Document) Template {
	t.Helper()
	made, _, err := NewTemplate(uuid.NewString(), d.Owner, d, leaseLayout, " Lease ", []string{"Tenant", " Land  lord"}, savedAt)
	if err != nil {
		t.Fatal(err)
	}
	return made
}

func leaseUse() Use {
	return Use{Signers: []RoleSigner{{Role: "land lord", Email: "l@example.com"}, {Role: " TENANT", Email: "t@example.com"}}}
}

func makeFrom(template Template, use Use) (*Document, error) {
	d, _, err := template.Make(use, Making{ID: uuid.NewString(), Layout: leaseLayout}, savedAt)
	return d, err
}

func placesOfFaults(err error) (places []string) {
	if err != nil {
		for _, fault := range problem.From(err).Faults {
			places = append(places, strings.Trim(fmt.Sprint(fault.Place), "[]"))
		}
	}
	return places
}

func TestATemplateTakesOptionsAndNobodysData(t *testing.T) {
	sent := leaseDraft(t)
	details := DetailsSpec{Subject: new("Your lease"), CC: []string{"Carl Secret <carl@secret.example>"}, Metadata: map[string]string{"id": "secret"}}
	if _, err := sent.RequestSend(Sending{ExpiryDays: 9, ReminderDays: 2, Sender: "owner@secret.example", Details: details}, leaseLayout, savedAt); err != nil {
		t.Fatal(err)
	}
	sent.Signers[0].DeclineReason, sent.Signers[1].Host = "secret", "host@secret.example"
	typed := leaseDraft(t)
	arrangement := typed.Arrangement()
	arrangement.Signers[0].Email = "secret@"
	arrangement.Form = &SendForm{ExpiryDays: "9", ReminderDays: "2", Subject: "Your lease", CC: []string{"half@secret", "carl@secret.example"}}
	if _, err := typed.Arrange(arrangement, leaseLayout); err != nil {
		t.Fatal(err)
	}

	for name, source := range map[string]*Document{"pending": sent, "typed": typed} {
		template := templateOf(t, source)
		stored, _ := json.Marshal(template)
		if text := strings.ToLower(string(stored)); strings.Contains(text, "secret") || strings.Contains(text, source.ID) || strings.Contains(text, source.Signers[0].ID) {
			t.Errorf("%s: the template holds %s", name, stored)
		}
		use := leaseUse()
		use.Options.Delivery = NoDelivery
		d, err := makeFrom(template, use)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		tenant, landlord := d.Signers[0], d.Signers[1]
		if d.Status != Pending || d.Subject != "Your lease" || d.Sending.ExpiryDays != 9 || d.Sending.ReminderDays != 2 || len(d.OnTurn()) != 2 ||
			tenant.Email != "t@example.com" || tenant.Name != "" || tenant.Delivery != NoDelivery || landlord.Delivery != InPerson ||
			tenant.SignerOptions != source.Signers[0].SignerOptions || landlord.SignerOptions != source.Signers[1].SignerOptions {
			t.Errorf("%s: the document is %+v", name, d)
		}
		if after, _ := json.Marshal(template); string(after) != string(stored) {
			t.Errorf("%s: a use has changed the template", name)
		}
	}
}

func TestAUseCanSetEveryOptionOfASigner(t *testing.T) {
	var options SignerOptions
	for field, value := range reflect.ValueOf(&options).Elem().Fields() {
		switch value.Kind() {
		case reflect.Bool:
			value.SetBool(true)
		case reflect.Int:
			value.SetInt(1)
		default:
			value.SetString(field.Name)
		}
	}
	if own, roles := (RoleSigner{SignerOptions: options}).in(Signer{}), (RoleSigner{}).in(Signer{SignerOptions: options}); own.SignerOptions != options || roles.SignerOptions != options {
		t.Errorf("got %+v and %+v", own, roles)
	}
}

func TestNamesAndRolesAreChecked(t *testing.T) {
	for want, c := range map[string]struct {
		name  string
		roles []string
	}{
		"name":             {" \u200b", []string{"A", "B"}},
		"roles":            {"Lease", []string{"A"}},
		"name, roles":      {strings.Repeat("n", 256), nil},
		"roles 1":          {"Lease", []string{"Käufer", " KA\u0308UFER"}},
		"roles 0, roles 1": {"Lease", []string{"\t", strings.Repeat("r", 65)}},
	} {
		d := leaseDraft(t)
		_, _, err := NewTemplate(uuid.NewString(), d.Owner, d, leaseLayout, c.name, c.roles, savedAt)
		if got := strings.Join(placesOfFaults(err), ", "); got != want {
			t.Errorf("got faults at %q, want %q", got, want)
		}
	}
}

func TestAUseIsRefusedWithAllItsFaults(t *testing.T) {
	template := templateOf(t, leaseDraft(t))
	_, err := makeFrom(template, Use{
		Signers:   []RoleSigner{{Role: "Buyer", Email: "b@example.com"}, {Role: "Tenant", Email: "nobody"}, {Role: "tenant", Email: "t@example.com"}},
		Values:    map[string]any{"city": "Hamburg", "mark": "Jo", "pay": "gold", "pets": "yes", "town": "Ulm"},
		Variables: Variables{"salary": "1"},
	})
	want := []string{"signers 0 role", "signers 2 role", "signers", "signers 1 email", "values city", "values mark", "values pay", "values pets", "values town", "variables salary"}
	if got := placesOfFaults(err); !slices.Equal(got, want) {
		t.Errorf("got faults at %q", got)
	}

	use := leaseUse()
	use.Values = map[string]any{"City": " Ulm ", "pets": true, "pay": "card"}
	d, err := makeFrom(template, use)
	if err != nil {
		t.Fatal(err)
	}
	ruled, _ := d.RuledFieldsOf(d.Signers[0].ID)
	if ruled[1].Value != "Ulm" || ruled[2].Value != "Ulm" || !ruled[3].Checked || ruled[4].Start().Checked || !ruled[5].Start().Checked {
		t.Errorf("the fields are %+v", d.Fields)
	}
}

func TestTheEditorKeepsATemplatesPlaceholdersAndNoAddress(t *testing.T) {
	source := leaseDraft(t)
	source.Fields[0].Anchor = &Placeholder{"{{svc:signature:1}}", Box{1, 72, 100, 90, 12}}
	template := templateOf(t, source)
	wanted := template.Arrangement()
	wanted.Fields[0].X, wanted.Signers[0].Email, wanted.Signers[1].Name, wanted.Form.CC = 80, "anna@secret.example", "tenant", []string{"carl@secret.example"}
	if _, err := template.Arrange(wanted, leaseLayout); err != nil {
		t.Fatal(err)
	}
	if stored, _ := json.Marshal(template); strings.Contains(string(stored), "secret") || template.Fields[0].Anchor == nil || template.Fields[0].X != 80 {
		t.Errorf("the template is %s", stored)
	}
	if _, err := makeFrom(template, leaseUse()); !problem.Is(err, problem.Conflict) {
		t.Errorf("with one name for two roles: %v", err)
	}
}
