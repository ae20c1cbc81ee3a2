package preparation

import (
	"testing"

	"github.com/paraph/paraph/e2e/rig"
)

func TestABatchReportsARowWhoseDocumentFailsInPreparation(t *testing.T) {
	t.Parallel()
	owner := rig.Shared(t).NewAccount().Live
	source := owner.Ready(rig.With(rig.Envelope(1), rig.J{"filename": "offer.docx", "variables": rig.J{"salary": "1"}}), wordSaying("The salary is {{svc:var:salary}}."))
	template := source.SaveAsTemplate("Offer", "Employee")
	row := func(more rig.J) rig.J {
		return rig.With(rig.With(template.Use(), rig.J{"variables": rig.J{"salary": "2"}}), more)
	}
	// Only the converted file shows that it has no placeholder with this name.
	done := template.Batch(rig.J{"rows": []rig.J{row(rig.J{"anchors": rig.J{"fields": rig.J{"iban": rig.J{"label": "IBAN"}}}}), row(nil)}}).Await("completed")
	done.Has("sent", 1, "failed", 1, "rows.0.status", "failed", "rows.0.error_code", "anchor_not_found", "rows.1.status", "sent")
	owner.Document(done.Text("rows.0.document_id")).Read().Has("status", "failed")
	owner.Document(done.Text("rows.1.document_id")).Read().Has("status", "pending")
}
