package files

import (
	"context"
	"errors"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/topology"
)

// signaturesLabel names the metadata that says which signatures a sealed file holds.
const signaturesLabel = "signatures-sha256"

// sealed is where a document's seal lies. A test document's stays out of the archive, so that it can be deleted.
// It is read without a version, since no function may read the old versions in the files bucket.
func (f *Files) sealed(d *document.Document) object {
	if d.Mode == account.Test {
		return f.in(documentKey(d.ID, "sealed.pdf"))
	}
	o := object{bucket: f.archive, key: ArchivePrefix(d.ID) + ".pdf"}
	if d.Seal != nil {
		o.version = d.Seal.ObjectVersion
	}
	return o
}

// SaveSealed stores a sealed file unless one of the same signatures is stored already, and describes the one that is:
// the first seal wins. A file of other signatures, which a restore has undone, becomes an old version.
// stands has the last word on a stored file, and is told whether a label vouches for its signatures.
func (f *Files) SaveSealed(ctx context.Context, d *document.Document, file []byte, stands func(stored []byte, labelled bool) bool) (document.Seal, error) {
	signatures := d.SignaturesSHA256()
	file, version, err := f.keepFirst(ctx, f.sealed(d), document.PDF, map[string]string{signaturesLabel: signatures}, file,
		func(stored []byte, labels map[string]string) bool {
			label := labels[signaturesLabel]
			return (label == signatures || label == "") && stands(stored, label != "")
		})
	return document.Seal{SHA256: Hash(file), ObjectVersion: pinned(d, version)}, err
}

// SealedSize returns the size of a sealed document's file.
func (f *Files) SealedSize(ctx context.Context, d *document.Document) (int64, error) {
	o := f.sealed(d)
	out, err := f.client.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &o.bucket, Key: &o.key, VersionId: optional(o.version)})
	if err != nil {
		return 0, failed("look for", o.key, err)
	}
	return aws.ToInt64(out.ContentLength), nil
}

// SealedWithHash is Sealed for a caller who knows the hash from elsewhere than the table.
func (f *Files) SealedWithHash(ctx context.Context, d *document.Document, hash string) ([]byte, error) {
	o := f.sealed(d)
	data, err := f.readOrLatest(ctx, o)
	if err == nil && Hash(data) != hash {
		return nil, fmt.Errorf("%w: %s", ErrCorrupt, o.key)
	}
	return data, err
}

// Sealed returns a sealed document's file, or ErrCorrupt if it is not the one that was committed.
func (f *Files) Sealed(ctx context.Context, d *document.Document) ([]byte, error) {
	return f.readVerified(ctx, f.sealed(d), d.Seal.SHA256)
}

// SealedURL signs a download of the sealed file, or returns ErrCorrupt if it is not the one that was committed.
func (f *Files) SealedURL(ctx context.Context, d *document.Document) (string, error) {
	o := f.sealed(d)
	if err := f.verify(ctx, o, d.Seal.SHA256); err != nil {
		return "", err
	}
	return f.downloadURL(ctx, o, Disposition(d, "-sealed.pdf"))
}

// LostSeals returns the ids of those of the sealed documents whose file, or a file of whose evidence, is not there.
// One listing of the archive answers for most, and only the others are looked up.
func (f *Files) LostSeals(ctx context.Context, sealed []*document.Document) ([]string, error) {
	archived, err := f.versions(ctx, f.archive, topology.SealedPrefix)
	if err != nil {
		return nil, err
	}
	var lost []string
	for _, d := range sealed {
		missing, err := f.lacksAny(ctx, d, archived)
		if err != nil {
			return nil, err
		}
		if missing {
			lost = append(lost, d.ID)
		}
	}
	return lost, nil
}

func (f *Files) lacksAny(ctx context.Context, d *document.Document, archived map[string]history) (bool, error) {
	for o := range f.sealObjects(d) {
		if archived[o.key].has(o.version) {
			continue
		}
		out, err := f.open(ctx, o)
		if errors.Is(err, ErrNotFound) {
			return true, nil
		}
		if err != nil {
			return false, err
		}
		out.Body.Close()
	}
	return false, nil
}

// sealObjects returns the sealed file and all that lies beside it, each with its hash.
func (f *Files) sealObjects(d *document.Document) map[object]string {
	if d.Seal == nil {
		return nil
	}
	objects := map[object]string{f.sealed(d): d.Seal.SHA256}
	for _, file := range d.Seal.Files() {
		objects[f.beside(d, file)] = file.SHA256
	}
	return objects
}
