package browser

import (
	"net/http"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
)

func TestOwnerReadsTheEntriesOnAPhone(t *testing.T) {
	t.Parallel()
	e := newEditorTab(t, tab.Phone)
	field := func(fieldType string, y float64, members rig.J) rig.J {
		return rig.With(rig.With(rig.Field(fieldType, 1, 72, y), rig.J{"width": 450}), members)
	}
	doc := e.owner.Test.Pending(rig.EnvelopeOfFields(
		field("custom_text", 100, rig.J{"label": "Address", "value": "Main Street 1\n01067 Dresden"}),
		field("custom_text", 160, rig.J{"name": strings.Repeat("long", 16), "value": strings.Repeat("DE02", 15)}),
		field("custom_text", 220, rig.J{"label": editorMarkup, "required": false}),
		field("checkbox", 280, nil),
		field("attachment", 340, rig.J{"label": "Passport"}),
	))
	doc.Owner.Post(rig.HelperPath(doc, 0, "sign"), nil).Expect(http.StatusOK)
	e.Go(e.stack.BaseURL + "/app" + doc.Path)
	checkDashboard(t, e.Tab, "entries", "01067 Dresden", "Left empty", "Download as CSV", editorMarkup)
	if n := e.Count(`.values a[href$="/file"]`); n != 1 {
		t.Errorf("%d links lead to the attachment", n)
	}
}
