package browser

import (
	"bytes"
	"fmt"
	"image/color"
	"net/http"
	"testing"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/settings"
)

func TestTheReferenceShowsEveryOperationInTheBrandAndAsksNoOtherHost(t *testing.T) {
	t.Parallel()
	const name = "Kanzlei <b>Nord</b> & Partner"
	stack := rig.Own(t, local.Options{BasePath: "/prod", ChangeSettings: func(s *settings.Settings) { s.BrandName, s.BrandColor = name, "#ffcc00" }})
	_, err := stack.Admin().SetLogo(t.Context(), bytes.NewReader(rig.PlainPNG(t, 300, 100, color.RGBA{R: 255, G: 204, A: 255})))
	rig.Must(t, err)
	var described struct{ Paths, Webhooks map[string]map[string]any }
	rig.Request(t, http.MethodGet, stack.BaseURL+"/api/v1/openapi.json", nil).Expect(http.StatusOK).Into(&described)
	operations := len(described.Webhooks)
	for _, methods := range described.Paths {
		operations += len(methods)
	}

	tab.OnBoth(t, func(t *testing.T, device tab.Device) {
		b := tab.Open(t, device)
		b.Go(stack.BaseURL + "/api/v1/docs")
		b.Wait(fmt.Sprintf(`document.querySelector(".redoc-wrap h1")?.textContent.startsWith(%q) === true`, name))
		b.Wait(`document.querySelector(".brand img").naturalWidth === 300`)
		b.Wait(`/^rgb\(1\d\d, \d+, 0\)$/.test(getComputedStyle(document.querySelector(".api-content a[href$='/app/keys']")).color)`)
		b.Wait(`document.getElementById("operation/download-sealed").textContent.includes("-o download.pdf")`)
		if shown := b.Count(`.api-content [id^="operation/"]`); shown != operations {
			t.Errorf("the page shows %d of %d operations", shown, operations)
		}
		b.Check("api-reference")
	})
}
