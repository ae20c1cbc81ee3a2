package evidence

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/paraph/paraph/internal/audit"
	"github.com/paraph/paraph/internal/pdf/cms"
)

const (
	// maxFileBytes is more than any file of a bundle has, and stops one that unpacks without end.
	maxFileBytes = 200 << 20
	// maxFiles stops the search of a folder that is no bundle.
	maxFiles = 1000
)

// ErrNoBundle means that there is neither a manifest nor its signature.
var ErrNoBundle = errors.New("this is no evidence bundle: it has no " + ManifestName)

// Verdict is what Check found. It says nothing of whether the manifest's signer deserves trust.
type Verdict struct {
	// Findings name all that is not as the manifest lists it. An intact bundle has none.
	Findings []string
	// Signature is nil if it does not vouch for the manifest. Nothing else has then been checked.
	Signature *cms.Signature
	Manifest  Manifest
	// Sealed and Certificate are those PDFs, if they are the ones listed. An old bundle has no certificate.
	Sealed, Certificate []byte
	// Completion is nil for a bundle that was made before its document's evidence was stored.
	Completion *Completion

	trail []audit.Entry
}

func (v *Verdict) note(format string, args ...any) {
	v.Findings = append(v.Findings, fmt.Sprintf(format, args...))
}

// Check compares a bundle with its manifest. The bundle can be a ZIP file or a folder, and can lie in a folder within either.
func Check(bundle fs.FS) (*Verdict, error) {
	names, err := list(bundle)
	if err != nil {
		return nil, err
	}
	folder, err := locate(names)
	if err != nil {
		return nil, err
	}
	v := &Verdict{}
	read := func(name string) ([]byte, bool) {
		content, err := readFile(bundle, path.Join(folder, name))
		if errors.Is(err, fs.ErrNotExist) {
			v.note("%s was removed", name)
		} else if err != nil {
			v.note("%s cannot be read: %v", name, err)
		}
		return content, err == nil
	}
	manifest, hasManifest := read(ManifestName)
	signature, hasSignature := read(SignatureName)
	if !hasManifest || !hasSignature || !v.checkSignature(manifest, signature) {
		return v, nil
	}
	if err := json.Unmarshal(manifest, &v.Manifest); err != nil || v.Manifest.Format != format {
		return nil, errFormat
	}

	listed := []string{path.Join(folder, ManifestName), path.Join(folder, SignatureName)}
	for _, file := range v.Manifest.Files {
		listed = append(listed, path.Join(folder, file.Name))
		if content, found := read(file.Name); found {
			v.checkFile(file, content)
		}
	}
	for _, name := range names {
		if !slices.Contains(listed, name) {
			v.note("%s was added", name)
		}
	}
	if len(v.Findings) == 0 && v.Manifest.HashOf(BundleName(ManifestName)) != "" {
		manifest, _ := read(BundleName(ManifestName))
		signature, _ := read(BundleName(SignatureName))
		v.checkCompletion(manifest, signature)
	}
	return v, nil
}

func (v *Verdict) checkSignature(manifest, encoded []byte) bool {
	signature, err := cms.Parse(encoded)
	if err == nil {
		err = signature.Verify(manifest)
	}
	switch {
	case errors.Is(err, cms.ErrChanged):
		v.note("%s was changed after it was signed", ManifestName)
	case err != nil:
		v.note("%s is not a valid signature: %v", SignatureName, err)
	default:
		v.Signature = signature
	}
	return err == nil
}

func (v *Verdict) checkFile(file File, content []byte) {
	if hash(content) != file.SHA256 {
		v.note("%s was changed", file.Name)
	} else if file.Name == SealedName {
		v.Sealed = content
	} else if file.Name == CertificateName {
		v.Certificate = content
	}
	if file.Name != TrailName {
		return
	}
	var trail []json.RawMessage
	if err := json.Unmarshal(content, &trail); err != nil {
		v.note("%s is no longer a JSON list: %v", TrailName, err)
		return
	}
	v.checkTrail(trail)
}

// list returns a bundle's files, without those that macOS and Windows leave in any folder.
func list(bundle fs.FS) (names []string, err error) {
	err = fs.WalkDir(bundle, ".", func(name string, entry fs.DirEntry, err error) error {
		switch base := path.Base(name); {
		case err != nil:
			return err
		case len(names) > maxFiles:
			return fmt.Errorf("this is no evidence bundle: it has more than %d files", maxFiles)
		case !entry.IsDir() && !strings.HasPrefix(base, "._") && !slices.Contains([]string{".DS_Store", "Thumbs.db", "desktop.ini"}, base):
			names = append(names, name)
		}
		return nil
	})
	return names, err
}

// locate returns the folder that holds the manifest, or what is left of it.
func locate(names []string) (string, error) {
	var folders []string
	for _, name := range names {
		if base := path.Base(name); (base == ManifestName || base == SignatureName) && !slices.Contains(folders, path.Dir(name)) {
			folders = append(folders, path.Dir(name))
		}
	}
	switch len(folders) {
	case 0:
		return "", ErrNoBundle
	case 1:
		return folders[0], nil
	}
	return "", fmt.Errorf("there are %d manifests here: check one bundle at a time", len(folders))
}

func readFile(bundle fs.FS, name string) ([]byte, error) {
	info, err := fs.Stat(bundle, name)
	if err != nil {
		return nil, err
	}
	// A ZIP file's reader fails on content that outgrows its stated size.
	if info.Size() > maxFileBytes {
		return nil, fmt.Errorf("it is larger than %d MB", maxFileBytes>>20)
	}
	return fs.ReadFile(bundle, name)
}
