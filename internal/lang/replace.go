package lang

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

// ReplacementsFile is the name under which an operator's messages lie beside a deployed program.
const ReplacementsFile = "messages.json"

// Replacements are an operator's own words for some messages, as in {"fr": {"signing.consent": "…"}}.
type Replacements struct {
	catalogues map[Language]catalogue
	file       []byte
}

// replacements holds for the whole process, as the catalogues do.
var replacements atomic.Pointer[func() Replacements]

func replacement(l Language, id string) (message, bool) {
	load := replacements.Load()
	if load == nil {
		return message{}, false
	}
	m, found := (*load)().catalogues[l][id]
	return m, found
}

// Use puts the replacements in force, in place of any earlier ones.
func (r Replacements) Use() { replacements.Store(new(func() Replacements { return r })) }

// JSON is the file for UseDeployed.
func (r Replacements) JSON() []byte {
	if r.file == nil {
		return []byte("{}")
	}
	return r.file
}

// UseDeployed puts in force a file that was checked when it was deployed, if it exists. It is read with the first message, and not before.
func UseDeployed(path string) {
	replacements.Store(new(sync.OnceValue(func() (r Replacements) {
		data, err := os.ReadFile(path)
		if err == nil {
			err = json.Unmarshal(data, &r.catalogues)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			slog.Error("the operator's messages cannot be read", "error", err)
		}
		return r
	})))
}

// ReadReplacements reads a file, and names everything that is wrong with it. The empty path replaces nothing.
func ReadReplacements(path string) (Replacements, error) {
	if path == "" {
		return Replacements{}, nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return Replacements{}, fmt.Errorf("read the messages: %w", err)
	}
	r := Replacements{file: bytes.TrimPrefix(data, []byte("\uFEFF"))}
	if err := r.parse(); err != nil {
		return Replacements{}, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

func (r *Replacements) parse() error {
	if !utf8.Valid(r.file) {
		return errors.New("the file must be saved as UTF-8")
	}
	if err := json.Unmarshal(r.file, &r.catalogues); err != nil {
		return fmt.Errorf(`expected JSON such as {"en": {"signing.consent": "…"}}: %w`, err)
	}
	faults := repeatedKeys(r.file, "")
	for _, l := range slices.Sorted(maps.Keys(r.catalogues)) {
		if !l.Known() {
			faults = append(faults, fmt.Errorf("%q is no language here: expected %s", l, Choices().In(English)))
			continue
		}
		for _, id := range slices.Sorted(maps.Keys(r.catalogues[l])) {
			if err := r.catalogues[l][id].check(l, id); err != nil {
				faults = append(faults, fmt.Errorf("%s: %s: %w", l, id, err))
			}
		}
	}
	return errors.Join(faults...)
}

// repeatedKeys names what valid JSON gives twice, of which a decoder would drop the first without a word.
func repeatedKeys(value []byte, place string) (faults []error) {
	decoder := json.NewDecoder(bytes.NewReader(value))
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return nil
	}
	for seen := map[json.Token]bool{}; decoder.More(); {
		var inner json.RawMessage
		key, _ := decoder.Token()
		_ = decoder.Decode(&inner)
		within := fmt.Sprintf("%s%s: ", place, key)
		if seen[key] {
			faults = append(faults, errors.New(within+"this is given twice"))
		}
		seen[key] = true
		faults = append(faults, repeatedKeys(inner, within)...)
	}
	return faults
}
