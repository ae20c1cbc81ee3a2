package clients

import (
	"bytes"
	"context"
	"encoding/csv"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

func TestOnboardingGuideEndsInAnswersAndVerifiedFiles(t *testing.T) {
	t.Parallel()
	docs, err := filepath.Abs("../../docs")
	rig.Must(t, err)
	guide := string(cliRead(t, filepath.Join(docs, "onboarding.md")))
	blocks := func(language string) (joined string) {
		for _, block := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(guide, -1) {
			joined += block[1]
		}
		return joined
	}
	staff := cliRead(t, filepath.Join(docs, "onboarding", "staff.csv"))
	if blocks("csv") != string(staff) {
		t.Error("the guide shows other rows than staff.csv has")
	}
	placeholder := regexp.MustCompile(`\{\{svc:.*?}}`)
	placeholders := func(text string) []string { return slices.Sorted(slices.Values(placeholder.FindAllString(text, -1))) }
	form := pdftest.ExtractText(t, cliRead(t, filepath.Join(docs, "onboarding", "form.pdf")))
	if shown, held := placeholders(guide), placeholders(form); !slices.Equal(shown, held) {
		t.Errorf("the guide shows the placeholders %q, and form.pdf has %q", shown, held)
	}

	// The stack's folder stands in for a clone in which `make dev` runs.
	cli := newCLI(t)
	clone := cli.devFolder
	rig.Must(t, os.Mkdir(filepath.Join(clone, "build"), 0o700))
	rig.Must(t, os.Symlink(cli.binary, filepath.Join(clone, "build", "paraph")))
	rig.Must(t, os.Symlink(docs, filepath.Join(clone, "docs")))
	cli.startDev(t)

	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	shell := exec.CommandContext(ctx, "bash", "-euo", "pipefail", "-c", blocks("sh"))
	shell.Dir, shell.WaitDelay = clone, time.Second
	shell.Env = slices.Concat(cli.environment, []string{"PATH=" + os.Getenv("PATH")})
	output, err := shell.CombinedOutput()
	if err != nil {
		t.Fatalf("%v:\n%s", err, output)
	}
	people := csvRecords(t, staff)
	if !bytes.Contains(output, []byte(blocks("json"))) || bytes.Count(output, []byte("Intact: ")) != len(people) {
		t.Errorf("the output lacks the values that the guide shows, or a verdict:\n%s", output)
	}

	folder := filepath.Join(clone, "build", "onboarding")
	results := csvRecords(t, cliRead(t, filepath.Join(folder, "results.csv")))
	if len(results) != len(people) {
		t.Fatalf("%d people have the results %v", len(people), results)
	}
	for i, person := range people {
		entered := map[string]string{
			"Employee name": person["Employee name"], "job_title": person["Job title"], "start_date": person["Start date"],
			"iban": "DE89 3704 0044 0532 0130 00", "laptop": "Linux",
		}
		result := results[i]
		if result["status"] != "signed" || result["Manager email"] != person["Manager email"] || result["Employee email"] != person["Employee email"] {
			t.Errorf("%v has the result %v", person, result)
		}
		page := rig.TextBeforeCertificate(t, cliRead(t, filepath.Join(folder, "signed", result["document_id"]+".pdf")))
		for column, value := range entered {
			if result[column] != value || !strings.Contains(page, value) {
				t.Errorf("%s should be %q, and is %q in the results. The sealed page reads:\n%s", column, value, result[column], page)
			}
		}
		if placeholder.MatchString(page) {
			t.Errorf("a placeholder is left on the sealed page:\n%s", page)
		}
	}
}

// csvRecords returns each row's cells by their headings.
func csvRecords(t *testing.T, file []byte) (records []map[string]string) {
	t.Helper()
	rows, err := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(file, []byte("\uFEFF")))).ReadAll()
	rig.Must(t, err)
	for _, row := range rows[1:] {
		record := map[string]string{}
		for i, heading := range rows[0] {
			record[heading] = row[i]
		}
		records = append(records, record)
	}
	return records
}
