package files

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/smithy-go"

	"github.com/paraph/paraph/internal/topology"
)

// EraseCopy removes every version of a copy, for good.
func (f *Files) EraseCopy(ctx context.Context, c Copy) error { return f.erase(ctx, c.Key()) }

// EraseUploads removes every version of what was uploaded for a document, and of its copies for the scanner, for good.
func (f *Files) EraseUploads(ctx context.Context, documentID string) error {
	if err := f.erase(ctx, uploadKey(documentID, 0)); err != nil {
		return err
	}
	return f.erase(ctx, topology.ScanPrefix+documentID+"/")
}

// EraseRestoreProgress removes every version of the progress of restores, whose reports name accounts by their address.
func (f *Files) EraseRestoreProgress(ctx context.Context) error { return f.erase(ctx, progressKey) }

// Governance says what erasing does about a governance lock.
type Governance bool

// Only an operator has the right to bypass a lock.
const (
	RespectGovernance Governance = false
	BypassGovernance  Governance = true
)

// Held is a version in the archive that a lock keeps from being erased.
type Held struct {
	Key     string `json:"key"`
	Version string `json:"version"`
	// Lock is GOVERNANCE or COMPLIANCE, and ends at Until. Both are empty if only a legal hold is left.
	Lock  types.ObjectLockMode `json:"lock,omitempty"`
	Until time.Time            `json:"until,omitzero"`
	// LegalHold has no end. It stays until someone lifts it.
	LegalHold bool `json:"legal_hold,omitempty"`
}

// place is a prefix in a bucket.
type place struct{ bucket, prefix string }

// placesOf returns every prefix under which a document can have objects. Ids are of one length, so none begins another.
func (f *Files) placesOf(documentID string) []place {
	var all []place
	for _, prefix := range topology.DocumentPrefixes() {
		all = append(all, place{f.bucket, prefix + documentID})
	}
	return append(all, place{f.archive, topology.SealedPrefix + documentID})
}

// EraseDocument removes every version and delete marker that a document has in either bucket, for good.
// It returns the versions that a lock keeps, and can be repeated.
func (f *Files) EraseDocument(ctx context.Context, documentID string, governance Governance) ([]Held, error) {
	var all []Held
	for _, p := range f.placesOf(documentID) {
		held, err := f.eraseUnder(ctx, p, governance)
		if err != nil {
			return nil, err
		}
		all = append(all, held...)
	}
	return all, nil
}

// Locks returns those of a document's versions in the archive that a lock holds now.
func (f *Files) Locks(ctx context.Context, documentID string) ([]Held, error) {
	versions, _, err := f.listVersions(ctx, place{f.archive, topology.SealedPrefix + documentID})
	if err != nil {
		return nil, err
	}
	var all []Held
	for _, o := range versions {
		held, err := f.lockOn(ctx, o)
		if err != nil {
			return nil, failed("look at a version of", o.key, err)
		}
		if held != nil {
			all = append(all, *held)
		}
	}
	return all, nil
}

// HasVersions reports whether either bucket holds anything of a document, even as an old version.
func (f *Files) HasVersions(ctx context.Context, documentID string) (bool, error) {
	for _, p := range f.placesOf(documentID) {
		if versions, markers, err := f.listVersions(ctx, p); err != nil || len(versions)+len(markers) > 0 {
			return err == nil, err
		}
	}
	return false, nil
}

// erase is for the files bucket, which has no locks.
func (f *Files) erase(ctx context.Context, prefix string) error {
	_, err := f.eraseUnder(ctx, place{f.bucket, prefix}, RespectGovernance)
	return err
}

// eraseUnder deletes by version, since a plain delete only hides an object of a versioned bucket.
// It lists first, so that no page starts from a version that is gone.
func (f *Files) eraseUnder(ctx context.Context, p place, governance Governance) ([]Held, error) {
	versions, markers, err := f.listVersions(ctx, p)
	if err != nil {
		return nil, err
	}
	var all []Held
	for _, o := range versions {
		held, err := f.eraseVersion(ctx, o, governance)
		if err != nil {
			return nil, failed("erase a version of", o.key, err)
		}
		if held != nil {
			all = append(all, *held)
		}
	}
	// Markers go last: without its marker, a hidden version would be the current one again.
	for _, o := range markers {
		if slices.ContainsFunc(all, func(h Held) bool { return h.Key == o.key }) {
			continue
		}
		if _, err := f.client.DeleteObject(ctx, o.deletion()); err != nil {
			return nil, failed("erase a delete marker of", o.key, err)
		}
	}
	return all, nil
}

func (f *Files) listVersions(ctx context.Context, p place) (versions, markers []object, _ error) {
	for pages := s3.NewListObjectVersionsPaginator(f.client, &s3.ListObjectVersionsInput{Bucket: &p.bucket, Prefix: &p.prefix}); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, nil, failed("list the versions of", p.prefix, err)
		}
		for _, v := range page.Versions {
			versions = append(versions, object{p.bucket, *v.Key, aws.ToString(v.VersionId)})
		}
		for _, m := range page.DeleteMarkers {
			markers = append(markers, object{p.bucket, *m.Key, aws.ToString(m.VersionId)})
		}
	}
	return versions, markers, nil
}

func (o object) deletion() *s3.DeleteObjectInput {
	return &s3.DeleteObjectInput{Bucket: &o.bucket, Key: &o.key, VersionId: optional(o.version)}
}

// eraseVersion asks for a bypass only once a lock has refused, since S3 demands the right from everyone who asks.
func (f *Files) eraseVersion(ctx context.Context, o object, governance Governance) (*Held, error) {
	in := o.deletion()
	_, refusal := f.client.DeleteObject(ctx, in)
	if o.bucket != f.archive || !isDenied(refusal) {
		return nil, refusal
	}
	held, err := f.lockOn(ctx, o)
	switch {
	case err != nil:
		return nil, err
	case held == nil:
		return nil, fmt.Errorf("no lock shows, so one of s3:DeleteObjectVersion, s3:GetObjectRetention and s3:GetObjectLegalHold is not allowed: %w", refusal)
	case governance == RespectGovernance || held.LegalHold || held.Lock != types.ObjectLockModeGovernance:
		return held, nil
	}
	in.BypassGovernanceRetention = new(true)
	if _, err = f.client.DeleteObject(ctx, in); isDenied(err) {
		return held, nil
	}
	return nil, err
}

// isDenied is how S3 answers both for a lock and for a missing right.
func isDenied(err error) bool {
	refusal, ok := errors.AsType[smithy.APIError](err)
	return ok && refusal.ErrorCode() == "AccessDenied"
}

// lockOn returns nil for a version that nothing holds. S3 judges that by the wall clock.
func (f *Files) lockOn(ctx context.Context, o object) (*Held, error) {
	about, err := f.client.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &o.bucket, Key: &o.key, VersionId: optional(o.version)})
	if err != nil {
		return nil, fmt.Errorf("read its lock: %w", err)
	}
	held := &Held{Key: o.key, Version: o.version, LegalHold: about.ObjectLockLegalHoldStatus == types.ObjectLockLegalHoldStatusOn}
	if until := aws.ToTime(about.ObjectLockRetainUntilDate); until.After(time.Now()) {
		held.Lock, held.Until = about.ObjectLockMode, until
	} else if !held.LegalHold {
		return nil, nil
	}
	return held, nil
}
