package pdftest

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/paraph/paraph/internal/local/tooltest"
)

// Archival returns a page of text that LibreOffice has saved as level B of this part of PDF/A.
func Archival(t testing.TB, part int) []byte {
	t.Helper()
	folder := t.TempDir()
	source := filepath.Join(folder, "agreement.txt")
	must(t, os.WriteFile(source, []byte("Agreement, for the archive\n"), 0o600))
	filter := `pdf:writer_pdf_Export:{"SelectPdfVersion":{"type":"long","value":"` + strconv.Itoa(part) + `"}}`
	Run(t, "soffice", "-env:UserInstallation=file://"+folder+"/profile", "--headless", "--convert-to", filter, "--outdir", folder, source)
	file, err := os.ReadFile(filepath.Join(folder, "agreement.pdf"))
	must(t, err)
	// Some versions claim level A of part 1, which includes level B.
	return bytes.Replace(file, []byte("conformance>A<"), []byte("conformance>B<"), 1)
}

// Conformance is what veraPDF says of a file, judged by the level that the file claims.
type Conformance struct {
	ProfileName string
	Compliant   bool
	Details     struct {
		RuleSummaries []struct{ Clause, Description string }
	}
}

// VeraPDF is VeraPDFAll for files that claim one standard.
func VeraPDF(t testing.TB, files map[string][]byte) map[string]Conformance {
	t.Helper()
	verdicts := map[string]Conformance{}
	for name, all := range VeraPDFAll(t, files) {
		verdicts[name] = all[0]
	}
	return verdicts
}

// VeraPDFAll validates files by name, against each standard that they claim. It takes them all at once, since it is slow to start.
// The program is PARAPH_VERAPDF, or the one that scripts/install-tools provides.
func VeraPDFAll(t testing.TB, files map[string][]byte) map[string][]Conformance {
	t.Helper()
	folder := t.TempDir()
	for name, file := range files {
		must(t, os.WriteFile(filepath.Join(folder, name+".pdf"), file, 0o600))
	}
	program := tooltest.Find(t, "PARAPH_VERAPDF", "verapdf/bin/verapdf")
	command := exec.CommandContext(t.Context(), program, "--format", "json", folder)
	// conda-forge puts Java beside it. The optimising compiler costs more than it saves in so short a run.
	path := filepath.Dir(program) + string(os.PathListSeparator) + os.Getenv("PATH")
	command.Env = append(os.Environ(), "PATH="+path, "JAVA_OPTS=-XX:TieredStopAtLevel=1")
	output, failure := command.Output() // it also fails when a file does not conform

	var result struct {
		Report struct {
			Jobs []struct {
				ItemDetails      struct{ Name string }
				ValidationResult []Conformance
			}
		}
	}
	if err := json.Unmarshal(output, &result); err != nil {
		t.Fatalf("%s (make test installs it): %v, %v", program, failure, err)
	}
	verdicts := map[string][]Conformance{}
	for _, job := range result.Report.Jobs {
		if len(job.ValidationResult) > 0 {
			verdicts[strings.TrimSuffix(filepath.Base(job.ItemDetails.Name), ".pdf")] = job.ValidationResult
		}
	}
	return verdicts
}
