//go:build corpus

// Package corpus sends a folder of real files through the API, and seals them with certificates at B-LTA.
// PARAPH_CORPUS names the folder, whose MANIFEST.tsv
// says what is to become of each file. Beside that folder are the judges, in tools/, and more files, in faults/.
package corpus

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

func TestMain(m *testing.M) { rig.Main(m) }

// causes holds, for each trait that rules a file out, what failure_detail must say.
var causes = map[string]string{"user-password": "password", "certified": "certified", "xfa": "dynamic XFA"}

// garbledByPoppler holds the uploads with a form value that poppler draws wrongly, and that the working file has right.
var garbledByPoppler = map[string]bool{"pdfcpu--demo-japanese.pdf": true}

// entry is a row of the manifest.
type entry struct {
	file, expect string
	traits       []string
}

func TestEveryFileIsSealedOrRefusedAsTheManifestSays(t *testing.T) {
	folder := corpusFolder(t)
	stack, rootPEM := startLongTerm(t)
	caller, standards := stack.NewAccount().Live, &claimants{files: map[string][]byte{}}
	defer standards.wantStandardsKept(t)
	t.Run("files", func(t *testing.T) { // it returns once they are all done
		for _, e := range readManifest(t, folder) {
			t.Run(e.file, func(t *testing.T) {
				t.Parallel()
				upload, err := os.ReadFile(filepath.Join(folder, e.file))
				rig.Must(t, err)
				switch stack := caller.In(t).Stack; e.expect {
				case "seal":
					sealed := wantSealed(t, stack, e, upload, rootPEM)
					if !slices.Contains(e.traits, "docx") {
						standards.consider(t, e.file, upload, sealed)
					}
				case "refuse":
					wantRefused(t, stack, e, upload)
				default:
					t.Fatalf("the manifest expects %q", e.expect)
				}
			})
		}
	})
}

func readManifest(t *testing.T, folder string) (entries []entry) {
	file, err := os.Open(filepath.Join(folder, "MANIFEST.tsv"))
	rig.Must(t, err)
	defer file.Close()
	reader := csv.NewReader(file)
	reader.Comma, reader.LazyQuotes = '\t', true
	rows, err := reader.ReadAll()
	rig.Must(t, err)
	if len(rows) < 2 {
		t.Fatal("the manifest lists no file")
	}
	for _, row := range rows[1:] {
		column := func(name string) string { return row[slices.Index(rows[0], name)] }
		entries = append(entries, entry{column("file"), column("expect"), strings.Split(column("traits"), ",")})
	}
	return entries
}

func wantRefused(t *testing.T, stack *rig.Stack, e entry, upload []byte) {
	doc := stack.NewAccount().Live.CreateAndSend(rig.With(rig.Envelope(1), rig.J{"filename": e.file})).Upload(upload)
	detail := doc.Prepared().Has("status", "failed", "failure_code", "pdf_unusable").Text("failure_detail")
	fits := slices.ContainsFunc(e.traits, func(trait string) bool {
		return causes[trait] != "" && strings.Contains(detail, causes[trait])
	})
	if !fits {
		t.Errorf("%q does not fit the traits %v", detail, e.traits)
	}
	if doc.Count("signer.activated") > 0 || len(stack.MailsTo(doc.Signer(0, "email"))) > 0 {
		t.Errorf("the signer was invited: %v", doc.Events())
	}
}

func wantSealed(t *testing.T, stack *rig.Stack, e entry, upload, rootPEM []byte) (sealed []byte) {
	owner := stack.NewAccount().Live
	doc := owner.Draft(e.file).Upload(upload)
	pages, ready := doc.Prepared().Get("page_count").(float64)
	if !ready {
		t.Fatalf("refused: %s", doc.Read().Text("failure_detail"))
	}
	if slices.Contains(e.traits, "docx") {
		docx := upload
		upload = workingFile(t, doc)
		wantWordsKept(t, docx, upload)
	} else if garbledByPoppler[e.file] {
		upload = workingFile(t, doc)
	}
	original := pdftest.Save(t, upload)

	signer := owner.Post(doc.Path+"/signers", rig.J{"email": rig.Address("signer"), "delivery": "none"}).Expect(http.StatusCreated)
	var boxes []string
	for _, page := range slices.Compact([]int{1, int(pages)}) {
		width, height := displayedSize(t, original, page)
		for _, f := range rig.EveryKind(page, width, height) {
			owner.Post(doc.Path+"/signature-fields", rig.With(f, rig.J{"signer_id": signer.Text("id")})).Expect(http.StatusCreated)
			boxes = append(boxes, fmt.Sprintf("%d,%v,%v,%v,%v", page, f["x"], f["y"], f["width"], f["height"]))
		}
	}
	owner.Post(doc.Path+"/send", nil).Expect(http.StatusOK)
	link := doc.Link(0)
	wantShown(t, link, upload, 1)
	link.SignEveryKind("Käufer Żółć", "Read and agreed in Łódź").Expect(http.StatusOK)

	sealed = doc.Sealed()
	path := pdftest.Save(t, sealed)
	judge(t, "check_sealed.py", append([]string{original, path, pdftest.Save(t, rootPEM)}, boxes...)...)
	wantLongTerm(t, sealed, rootPEM)
	// A page more would cost an earlier signature its validity.
	after := string(pdftest.Run(t, "pdftotext", "-f", strconv.Itoa(int(pages)), path, "-"))
	_, certificate, _ := strings.Cut(after, "\f")
	if signed := slices.Contains(e.traits, "signed"); signed != (certificate == "") || !signed && !strings.Contains(certificate, doc.ID) {
		t.Errorf("the last page is followed by %q", certificate)
	}
	return sealed
}

var geometry = regexp.MustCompile(`size: +([\d.]+) x ([\d.]+).*\nPage +\d+ rot: +(\d+)`)

// displayedSize asks poppler, so that the fields do not depend on what Paraph makes of the page.
func displayedSize(t *testing.T, path string, page int) (width, height float64) {
	info := pdftest.Run(t, "pdfinfo", "-f", strconv.Itoa(page), "-l", strconv.Itoa(page), path)
	var turn int
	_, err := fmt.Sscan(string(geometry.Expand(nil, []byte("$1 $2 $3"), info, geometry.FindSubmatchIndex(info))), &width, &height, &turn)
	rig.Must(t, err)
	if turn%180 != 0 {
		return height, width
	}
	return width, height
}
