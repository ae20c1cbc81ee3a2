// Package opc edits the ZIP package of an Office file: its parts, and the relationships between them.
// What it writes is of known size, and links to nothing outside itself but the hyperlinks that were added to it.
package opc

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"errors"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"
)

// MaxUnpacked is the most that a package may unpack to, with the archives inside it.
const MaxUnpacked = 500 << 20

// maxNesting is deeper than a workbook in a document in a document.
const maxNesting = 4

// Magic starts every package.
const Magic = "PK\x03\x04"

// The reasons to refuse a package that is not damaged.
var (
	ErrEncrypted = errors.New("the package is encrypted")
	ErrTooLarge  = errors.New("the package unpacks too far")
)

// Package is a ZIP file being edited.
type Package struct {
	entries map[string]*zip.File
	changed map[string][]byte
	// spelling finds an entry by its name in lower case, since Word ignores case.
	spelling map[string]string
	// related holds the relationships of each .rels entry.
	related map[string][]Relationship
	// remaining is shared with the archives inside.
	remaining *int64
	depth     int
}

// Open measures a package, and reads its relationships.
func Open(file []byte) (*Package, error) { return open(file, new(int64(MaxUnpacked)), 0) }

// OpenInner opens a package that came out of this one, and counts it towards the same limits.
func (p *Package) OpenInner(file []byte) (*Package, error) { return open(file, p.remaining, p.depth+1) }

func open(file []byte, remaining *int64, depth int) (*Package, error) {
	reader, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil || depth > maxNesting {
		return nil, zip.ErrFormat
	}
	p := &Package{
		entries: map[string]*zip.File{}, changed: map[string][]byte{}, spelling: map[string]string{},
		related: map[string][]Relationship{}, remaining: remaining, depth: depth,
	}
	for _, entry := range reader.File {
		if err := measure(entry, remaining); err != nil {
			return nil, err
		}
		// Some Windows libraries write backslashes, and Word reads them.
		entry.Name = strings.ReplaceAll(entry.Name, `\`, "/")
		if !strings.HasSuffix(entry.Name, "/") {
			p.entries[entry.Name], p.spelling[strings.ToLower(entry.Name)] = entry, entry.Name
		}
	}
	for name := range p.entries {
		if isRelationships(name) {
			if err := p.readRelationships(name); err != nil {
				return nil, err
			}
		}
	}
	return p, p.repackEmbedded()
}

// measure counts what really comes out of an entry, since its header can claim anything.
func measure(entry *zip.File, remaining *int64) error {
	const encryptedFlag = 1
	if entry.Flags&encryptedFlag != 0 {
		return ErrEncrypted
	}
	if entry.UncompressedSize64 > uint64(*remaining) {
		return ErrTooLarge
	}
	content, err := entry.OpenRaw()
	if err != nil {
		return err
	}
	if entry.Method == zip.Deflate && entry.CompressedSize64 > 0 {
		content = flate.NewReader(content)
	}
	size, err := io.Copy(io.Discard, io.LimitReader(content, *remaining+1))
	if *remaining -= size; *remaining < 0 {
		return ErrTooLarge
	}
	if err != nil || uint64(size) != entry.UncompressedSize64 {
		return zip.ErrFormat
	}
	return nil
}

func isArchive(entry *zip.File) bool {
	content, err := entry.Open()
	if err != nil {
		return false
	}
	defer content.Close()
	start := make([]byte, len(Magic))
	_, err = io.ReadFull(content, start)
	return err == nil && string(start) == Magic
}

// repackEmbedded cuts the outside links of the archives inside this one.
// Imported parts are left for the caller, who needs to see their links, and Bytes leaves them out.
func (p *Package) repackEmbedded() error {
	imported := p.importedParts()
	for name, entry := range p.entries {
		if imported[name] || !isArchive(entry) {
			continue
		}
		file, err := p.Read(name)
		if err != nil {
			return err
		}
		inner, err := p.OpenInner(file)
		if errors.Is(err, ErrTooLarge) {
			return err
		}
		// What cannot be checked is emptied. The page shows an embedded object's stored picture all the same.
		p.changed[name] = nil
		if err == nil {
			if p.changed[name], err = inner.Bytes(); err != nil {
				return err
			}
		}
	}
	return nil
}

// Has reports whether a part exists.
func (p *Package) Has(name string) bool {
	_, changed := p.changed[name]
	return changed || p.entries[name] != nil
}

// Reader opens a part.
func (p *Package) Reader(name string) (io.ReadCloser, error) {
	if content, ok := p.changed[name]; ok {
		return io.NopCloser(bytes.NewReader(content)), nil
	}
	if entry, ok := p.entries[name]; ok {
		return entry.Open()
	}
	return nil, fs.ErrNotExist
}

// Read returns a part.
func (p *Package) Read(name string) ([]byte, error) {
	if content, ok := p.changed[name]; ok {
		return content, nil
	}
	content, err := p.Reader(name)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	data := bytes.NewBuffer(make([]byte, 0, p.entries[name].UncompressedSize64+bytes.MinRead))
	_, err = data.ReadFrom(content)
	return data.Bytes(), err
}

// Write adds or replaces a part.
func (p *Package) Write(name string, content []byte) { p.changed[name] = content }

// Bytes writes the archive afresh, so that no other reader finds anything in it that was not measured.
func (p *Package) Bytes() ([]byte, error) {
	if err := p.writeRelationships(); err != nil {
		return nil, err
	}
	return p.write(p.changed, p.importedParts())
}

// OriginalWith returns the archive as it was opened, but for some parts. It can link outside itself, so it is for Open alone.
func (p *Package) OriginalWith(parts map[string][]byte) ([]byte, error) { return p.write(parts, nil) }

func (p *Package) write(changed map[string][]byte, leftOut map[string]bool) ([]byte, error) {
	var file bytes.Buffer
	w := zip.NewWriter(&file)
	for _, name := range slices.Sorted(maps.Keys(p.entries)) {
		if _, replaced := changed[name]; replaced || leftOut[name] {
			continue
		}
		p.entries[name].Extra = nil
		if err := w.Copy(p.entries[name]); err != nil {
			return nil, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(changed)) {
		entry, err := w.Create(name)
		if err != nil {
			return nil, err
		}
		if _, err := entry.Write(changed[name]); err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return file.Bytes(), err
}
