package operations

import (
	"bytes"
	"encoding/json"
	"net/http"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/app/admin/export"
	"github.com/paraph/paraph/internal/app/admin/restore"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

func TestATemplateOutlivesAnErasureAndIsExportedRestoredAndErasedWithItsAccount(t *testing.T) {
	t.Parallel()
	o := newOperator(t)
	o.announceLocal()
	owner, person, reader := o.NewAccount(), rig.Address("person"), rig.Address("reader")
	source := owner.Live.Pending(rig.With(envelopeFor(person), rig.J{"cc": []string{reader}, "metadata": rig.J{"customer": "customer-4711"}}))
	template := source.SaveAsTemplate("Standard lease", "Tenant")
	o.Settle()
	o.admin("document erase "+source.ID, 0)
	o.Settle()
	o.wantGone([]string{source.ID}, person, personName, reader, "customer-4711")

	wantResult(t, o.export(owner, 0), export.Result{Templates: 1})
	var listed []struct {
		ID, Name string
		Roles    []string
		Fields   []rig.J
	}
	rig.Must(t, json.Unmarshal(o.exported("templates.json"), &listed))
	if len(listed) != 1 || listed[0].Name != "Standard lease" || listed[0].Roles[0] != "Tenant" || len(listed[0].Fields) == 0 ||
		!bytes.Equal(o.exported("templates", template.ID, "original.pdf"), pdftest.Simple(2)) {
		t.Errorf("the export has %+v, or another file", listed)
	}

	backup := o.backUp("backup")
	owner.Live.Do(http.MethodDelete, template.Path, nil).Expect(http.StatusNoContent)
	o.Settle()
	rig.Must(t, o.Backend().Files.Purge(t.Context(), template.ID))
	wantChange(t, o.restore("restore --yes --from-table "+backup, 0), restore.Change{ID: template.ID, Account: owner.Email, Was: "deleted", Is: "template"})
	doc := template.Send(template.Use())
	o.sealedWithEvidence(doc)

	accountID := o.idOf(owner)
	o.admin("account erase --yes --email "+owner.Email, 0, template.ID)
	o.Settle()
	o.wantGone([]string{accountID, template.ID, doc.ID}, "Standard lease")
	o.wantOnlyObjectsOf("restore/")
}
