package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2/maybe"

	"github.com/paraph/paraph/client"
)

// sendOutcome is what --json prints of one document.
type sendOutcome struct {
	Document client.Document `json:"document"`
	Links    []signingLink   `json:"links"`
	Saved    []string        `json:"saved"`
}

type signingLink struct {
	SignerID string `json:"signer_id"`
	Email    string `json:"email"`
	URL      string `json:"url"`
}

func writeOutcome(out io.Writer, outcome any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(outcome)
}

// sealedDestination is where the sealed PDF goes. Only a file that the user named is ever replaced.
type sealedDestination struct {
	path  string
	named bool
}

// chooseDestination refuses now what would fail after everyone has signed.
func chooseDestination(out string, inputs ...string) (sealedDestination, error) {
	destination := sealedDestination{path: cmp.Or(out, "."), named: true}
	existing, err := os.Stat(destination.path)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return destination, err
	case err != nil:
	case existing.IsDir():
		name := strings.TrimSuffix(filepath.Base(inputs[0]), filepath.Ext(inputs[0])) + "-sealed.pdf"
		destination = sealedDestination{path: filepath.Join(destination.path, name)}
	case !existing.Mode().IsRegular():
		return destination, fmt.Errorf("--out %s is neither a file nor a folder", out)
	case slices.ContainsFunc(inputs, func(input string) bool { return isFile(existing, input) }):
		return destination, fmt.Errorf("--out %s is the file being sent: choose another name", out)
	}

	folder := filepath.Dir(destination.path)
	probe, err := os.CreateTemp(folder, ".paraph-")
	if err != nil {
		return destination, fmt.Errorf("cannot save the sealed PDF in %s: %w", folder, errors.Unwrap(err))
	}
	return destination, errors.Join(probe.Close(), os.Remove(probe.Name()))
}

func isFile(info fs.FileInfo, path string) bool {
	other, err := os.Stat(path)
	return err == nil && os.SameFile(info, other)
}

// save returns the path that it wrote: NAME-sealed-2.pdf and so on, if an earlier run left NAME-sealed.pdf.
func (d sealedDestination) save(content []byte) (string, error) {
	if d.named {
		return d.path, maybe.WriteFile(d.path, content, 0o666)
	}
	for path, number := d.path, 2; ; number++ {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if errors.Is(err, fs.ErrExist) {
			path = fmt.Sprintf("%s-%d.pdf", strings.TrimSuffix(d.path, ".pdf"), number)
			continue
		}
		if err != nil {
			return "", err
		}
		_, err = file.Write(content)
		if err := errors.Join(err, file.Close()); err != nil {
			return "", errors.Join(err, os.Remove(path))
		}
		return path, nil
	}
}
