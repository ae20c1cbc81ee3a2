package signing

import (
	"bytes"
	"fmt"
	"image"
	"net/http"
	"regexp"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

// drawnWhole matches what is stored of a page whether or not anyone zooms.
var drawnWhole = regexp.MustCompile(`/preview/\d+-(800|1600|lines)-`)

// inkIn returns the box around what is dark in a tile.
func inkIn(t *testing.T, link rig.Link, page, zoom, column, row int) (ink image.Rectangle) {
	t.Helper()
	answer := rig.Request(t, http.MethodGet, fmt.Sprintf("%s/pages/%d?zoom=%d&column=%d&row=%d", link.URL, page, zoom, column, row), nil)
	tile, _, err := image.Decode(bytes.NewReader(answer.Expect(http.StatusOK).Body))
	rig.Must(t, err)
	if tile.Bounds() != image.Rect(0, 0, 1024, 1024) {
		t.Fatalf("a tile covers %v", tile.Bounds())
	}
	for y := range 1024 {
		for x := range 1024 {
			if red, _, _, _ := tile.At(x, y).RGBA(); red < 0x8000 {
				ink = ink.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return ink
}

func TestTilesAndTextsShowThePagesAsTheyStand(t *testing.T) {
	t.Parallel()
	stack := rig.Shared(t)
	file := pdftest.Numbered(102)
	// At the highest zoom, both pages have 16 pixels for a point, and a tile is 64 points wide.
	file.Pages[0] = pdftest.Page{Entries: "/MediaBox [0 0 512 768]", Texts: []pdftest.Text{
		{X: 70, Y: 600, Value: "{{svc:signature:1}}"}, {X: 70, Y: 300, Value: "No pets"}, {X: 70, Y: 100, Value: "{{svc:signature:2}}"},
	}}
	file.Pages[1] = pdftest.Page{Entries: "/MediaBox [0 0 2048 3072] /Rotate 90", Content: "2000 3018 1 2 re f"}
	doc := stack.NewAccount().Live.CreateAndSend(rig.J{
		"filename": "Plan.pdf", "delivery": "none", "anchors": rig.J{}, "signers": []rig.J{{"email": rig.Address("first")}, {"email": rig.Address("second")}},
	}).Upload(file.Bytes())
	doc.Await("pending")
	link := doc.Link(0)
	get := func(path string) *rig.Response { return rig.Request(t, http.MethodGet, link.URL+path, nil) }

	if ink := inkIn(t, link, 2, 5, 47, 31); ink != image.Rect(160, 256, 192, 272) {
		t.Errorf("a speck on a turned plan is at %v", ink)
	}
	if ink := inkIn(t, link, 1, 3, 1, 2); !ink.Empty() {
		t.Errorf("a placeholder shows at %v", ink)
	}
	for _, query := range []string{"zoom=4&column=0&row=0", "zoom=3&column=8&row=0", "zoom=3&column=0&row=12", "zoom=-1&column=0&row=0", "zoom=0&row=0", "zoom=x"} {
		get("/pages/1?" + query).Expect(http.StatusNotFound)
	}
	for _, key := range stack.Objects(stack.Settings.FilesBucket, doc.ID+"/preview/") {
		if !drawnWhole.MatchString(key) {
			t.Errorf("%s was stored", key)
		}
	}

	get("/pages/1/content").Expect(http.StatusOK).Has("lines.0.words.0.0", "No ", "lines.0.words.1.0", "pets\n", "lines.0.x", 70, "lines.1", nil)
	get("/text").Expect(http.StatusOK).Has("pages.0", "No pets\n", "pages.1", "", "pages.99", "Agreement, page 100\n", "next", 101)
	get("/text?from=102").Expect(http.StatusOK).Has("pages.0", "Agreement, page 102\n", "pages.1", nil, "next", nil)
	for _, from := range []string{"0", "103", "x"} {
		get("/text?from=" + from).Expect(http.StatusNotFound)
	}

	link.Sign("First").Expect(http.StatusOK)
	if inkIn(t, link, 1, 3, 1, 2).Empty() {
		t.Error("a tile lacks the signature")
	}
	doc.Owner.Post(doc.Path+"/cancel", rig.J{"reason": "No"}).Expect(http.StatusOK)
	get("/pages/1?zoom=0&column=0&row=0").Expect(http.StatusGone)
	get("/text").Expect(http.StatusGone)
}
