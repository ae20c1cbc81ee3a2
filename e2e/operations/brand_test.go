package operations

import (
	"bytes"
	"image/color"
	"net/http"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/topology"
)

func TestALogoIsRestoredExportedAndErased(t *testing.T) {
	t.Parallel()
	o := newOperator(t)
	o.announceLocal()
	owner := o.NewAccount()
	admin := rig.DashboardOwner(t, o.Stack, owner.Email)
	admin.SaveBrand(rig.PlainPNG(t, 40, 20, color.Black), "name", "Nord", "color", "#063").Expect(http.StatusSeeOther)
	first := admin.LogoURL()
	backup := o.backUp("backup")
	admin.SaveBrand(rig.PlainPNG(t, 20, 20, color.Black), "name", "Süd").Expect(http.StatusSeeOther)
	rig.Request(t, http.MethodGet, first, nil).Expect(http.StatusNotFound)

	o.restore("restore --yes --from-table "+backup, 0)
	logo := rig.Request(t, http.MethodGet, first, nil).Expect(http.StatusOK).Body
	o.export(owner, 0)
	if choices := o.exported("brand.json"); !bytes.Equal(o.exported("logo.png"), logo) || !bytes.Contains(choices, []byte("#006633")) {
		t.Errorf("the export has another logo, or the brand %s", choices)
	}

	o.admin("account erase --yes --email "+owner.Email, 0)
	left, err := o.S3().ListObjectVersions(t.Context(), &s3.ListObjectVersionsInput{Bucket: &o.Settings.FilesBucket, Prefix: new(topology.AccountLogoPrefix)})
	rig.Must(t, err)
	if len(left.Versions)+len(left.DeleteMarkers) > 0 {
		t.Errorf("%d versions and %d markers are left", len(left.Versions), len(left.DeleteMarkers))
	}
}
