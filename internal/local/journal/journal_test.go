package journal

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// open gives a journal that tidies only when told to.
func open(t *testing.T, content []byte) *Journal {
	t.Helper()
	path := filepath.Join(t.TempDir(), "journal")
	must(t, os.WriteFile(path, content, 0o600))
	j, err := Open("")
	must(t, err)
	j.file, err = openFile(path, func(e *entry) { j.entries.ReplaceOrInsert(e) })
	must(t, err)
	t.Cleanup(func() { must(t, j.file.Close()) })
	return j
}

func onDisk(t *testing.T, j *Journal) []byte {
	t.Helper()
	content, err := os.ReadFile(j.file.path)
	must(t, err)
	return content
}

func expect(t *testing.T, j *Journal, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	for key, value := range j.From("", "") {
		got[key] = string(value)
	}
	if !maps.Equal(got, want) {
		t.Fatalf("the journal holds %q, want %q", got, want)
	}
}

func put(key, value string) Change { return Change{key, []byte(value)} }

func TestAFileCutAnywhereHoldsTheWholeChangesBeforeTheCutAndTakesMore(t *testing.T) {
	j := open(t, nil)
	must(t, j.Apply(put("a", "1"), put("b", "0"), put("b", "2")))
	first := len(onDisk(t, j))
	must(t, j.Apply(put("a", "3"), Change{Key: "b"}, put("c", "4")))
	whole := onDisk(t, j)
	for length := range len(whole) + 1 {
		want := map[string]string{}
		if length == len(whole) {
			want = map[string]string{"a": "3", "c": "4"}
		} else if length >= first {
			want = map[string]string{"a": "1", "b": "2"}
		}
		cut := open(t, whole[:length])
		must(t, cut.Apply(put("later", "5")))
		want["later"] = "5"
		expect(t, open(t, onDisk(t, cut)), want)
	}
	for _, tail := range []string{"not a record at all, but long enough", strings.Repeat("\x00", 100)} {
		expect(t, open(t, slices.Concat(whole, []byte(tail))), map[string]string{"a": "3", "c": "4"})
	}
}

func TestDamageAndOtherFormatsAreRefusedAndLeftAlone(t *testing.T) {
	j := open(t, nil)
	must(t, j.Apply(put("a", "1")))
	first := len(onDisk(t, j))
	must(t, j.Apply(put("b", "2")))
	for i := range first {
		damaged := onDisk(t, j)
		damaged[i] ^= 3
		path := filepath.Join(t.TempDir(), "journal")
		must(t, os.WriteFile(path, damaged, 0o600))
		_, err := Open(path)
		if after, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), "damaged") || !bytes.Equal(after, damaged) {
			t.Fatalf("with byte %d changed, Open gave %v", i, err)
		}
	}
}

func TestWhatIsReplacedOrRemovedLeavesTheFileEvenAfterAKill(t *testing.T) {
	j := open(t, nil)
	must(t, j.Apply(put("secret key", "1"), put("document", "secret value"), put("other", "2")))
	must(t, j.Apply(Change{Key: "secret key"}, put("document", "tombstone")))
	halfWiped := bytes.Replace(onDisk(t, j), []byte("value"), make([]byte, 5), 1)
	for _, j := range []*Journal{j, open(t, onDisk(t, j)), open(t, halfWiped)} {
		must(t, j.tidy())
		if bytes.Contains(onDisk(t, j), []byte("secret")) {
			t.Errorf("the file holds %q", onDisk(t, j))
		}
		expect(t, open(t, onDisk(t, j)), map[string]string{"document": "tombstone", "other": "2"})
	}
}

func TestTheFileDoesNotGrowWithItsHistory(t *testing.T) {
	j := open(t, nil)
	must(t, j.Apply(put("kept", "1"), put("changed", "2")))
	for range 6 {
		must(t, j.Apply(Change{"large", make([]byte, slack/4)}))
	}
	must(t, j.Apply(Change{Key: "large"}))
	must(t, j.tidy())
	must(t, j.Apply(put("changed", "3")))
	must(t, j.tidy())
	if size := len(onDisk(t, j)); size > 1000 {
		t.Errorf("the file has %d bytes", size)
	}

	// A kill during the next compaction leaves half of a copy.
	path := filepath.Join(t.TempDir(), "journal")
	must(t, os.WriteFile(path, onDisk(t, j), 0o600))
	must(t, os.WriteFile(path+nextSuffix, onDisk(t, j)[:60], 0o600))
	again, err := Open(path)
	must(t, err)
	expect(t, again, map[string]string{"kept": "1", "changed": "3"})
	must(t, again.Close())
	if _, err := os.Stat(path + nextSuffix); !os.IsNotExist(err) {
		t.Errorf("the half copy is still there: %v", err)
	}
}

func TestKeysSortByTheirTexts(t *testing.T) {
	keys := []string{Key("a"), Key("a", "z"), Key("a\x00", "a"), Key("a\x00\x00"), Key("a\x01"), Key("ab", "a")}
	if !slices.IsSorted(keys) || strings.HasPrefix(Key("a\x00\x00b"), Key("a")) {
		t.Errorf("the keys are %q", keys)
	}
}
