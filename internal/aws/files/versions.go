package files

import (
	"context"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/topology"
)

// history is what a bucket keeps of one key.
type history struct {
	versions []types.ObjectVersion // newest first
	// deletedAt is zero unless the key is deleted now.
	deletedAt time.Time
}

func (h history) has(version string) bool {
	return slices.ContainsFunc(h.versions, func(v types.ObjectVersion) bool { return aws.ToString(v.VersionId) == version })
}

// at returns the version of that moment, or the newest if none is that old.
func (h history) at(moment time.Time) types.ObjectVersion {
	i := slices.IndexFunc(h.versions, func(v types.ObjectVersion) bool { return !v.LastModified.After(moment) })
	return h.versions[max(i, 0)]
}

func sameBytes(a, b types.ObjectVersion) bool { return aws.ToString(a.ETag) == aws.ToString(b.ETag) }

// versions returns the history of each key under the prefixes.
func (f *Files) versions(ctx context.Context, bucket string, prefixes ...string) (map[string]history, error) {
	all := map[string]history{}
	for _, prefix := range prefixes {
		for pages := s3.NewListObjectVersionsPaginator(f.client, &s3.ListObjectVersionsInput{Bucket: &bucket, Prefix: &prefix}); pages.HasMorePages(); {
			page, err := pages.NextPage(ctx)
			if err != nil {
				return nil, failed("list the versions of", prefix, err)
			}
			for _, v := range page.Versions {
				h := all[*v.Key]
				h.versions = append(h.versions, v)
				all[*v.Key] = h
			}
			for _, marker := range page.DeleteMarkers {
				if aws.ToBool(marker.IsLatest) {
					h := all[*marker.Key]
					h.deletedAt = *marker.LastModified
					all[*marker.Key] = h
				}
			}
		}
	}
	return all, nil
}

// Recovery names the objects that were brought back, and those that are needed and of which no right version is left.
type Recovery struct {
	Recovered []string `json:"files_brought_back,omitempty"`
	Lost      []string `json:"files_lost,omitempty"`
}

// Add joins another recovery to this one.
func (r *Recovery) Add(other Recovery) {
	r.Recovered, r.Lost = append(r.Recovered, other.Recovered...), append(r.Lost, other.Lost...)
}

// needs returns the keys in the files bucket that a document points to, each with its hash if the document has that.
func (f *Files) needs(d *document.Document) map[string]string {
	needed, p := map[string]string{}, d.Preparation
	for _, o := range d.Originals() {
		if d.AwaitsVerdict(o.Index) {
			needed[UnderScan(d, o.Index).Key()] = ""
		}
		if p.Upload != "" && p.Scan != document.ScanInfected && p.Scan != document.ScanFailed {
			needed[Frozen(d, o.Index).Key()] = o.SHA256
		}
	}
	if p.WorkingSHA256 != "" {
		needed[workingKey(d.ID, p.WorkingSHA256)], needed[layoutKey(d.ID, p.WorkingSHA256)] = p.WorkingSHA256, ""
	}
	if p.PageIndexes[p.WorkingSHA256] != "" {
		needed[pageIndexKey(d.ID, p.WorkingSHA256)] = ""
	}
	for _, s := range d.Signers {
		if s.Status == document.HasSigned {
			needed[marksKey(d.ID, s.MarksSHA256)] = s.MarksSHA256
		}
	}
	for _, source := range attachmentSources(d) {
		needed[source.key] = source.SHA256
	}
	for o, hash := range f.sealObjects(d) {
		if o.bucket == f.bucket {
			needed[o.key] = hash
		}
	}
	return needed
}

// Recover brings back, from old versions, the objects of a document as it was at a moment, if they were deleted
// or overwritten. It removes no version and never writes to the archive, so it can be repeated.
func (f *Files) Recover(ctx context.Context, d *document.Document, moment time.Time) (Recovery, error) {
	needed, prefixes := f.needs(d), []string{topology.ScanPrefix + d.ID, topology.DocumentPrefix + d.ID}
	if d.Preparation.Stage == document.AwaitingUpload {
		prefixes = []string{uploadKey(d.ID, 0)}
	}
	kept, err := f.versions(ctx, f.bucket, prefixes...)
	if err != nil {
		return Recovery{}, err
	}
	for _, o := range d.Originals() {
		if key := uploadKey(d.ID, o.Index); len(kept[key].versions) > 0 {
			needed[key] = ""
		}
	}
	// A draft with a form can still change to its other working file, which only the layout names.
	for key, h := range kept {
		_, named := needed[key]
		if !named && d.Status == document.Draft && d.Usable() == nil && strings.HasPrefix(key, documentKey(d.ID, "working/")) && len(h.versions) > 0 {
			needed[key] = ""
		}
	}
	var r Recovery
	for _, key := range slices.Sorted(maps.Keys(needed)) {
		h := kept[key]
		right, err := f.rightVersion(ctx, h, needed[key], moment)
		if errors.Is(err, ErrNotFound) {
			r.Lost = append(r.Lost, key)
			continue
		}
		if err == nil && (!h.deletedAt.IsZero() || !sameBytes(right, h.versions[0])) {
			r.Recovered, err = append(r.Recovered, key), f.makeCurrent(ctx, right)
		}
		if err != nil {
			return r, failed("bring back", key, err)
		}
	}
	return r, nil
}

// rightVersion goes by the hash if there is one, and else by the moment. It reads only objects whose versions differ.
func (f *Files) rightVersion(ctx context.Context, h history, hash string, moment time.Time) (types.ObjectVersion, error) {
	distinct := slices.CompactFunc(slices.Clone(h.versions), sameBytes)
	if len(distinct) == 1 || len(distinct) > 1 && hash == "" {
		return h.at(moment), nil
	}
	for _, v := range distinct {
		if err := f.verify(ctx, object{f.bucket, *v.Key, aws.ToString(v.VersionId)}, hash); !errors.Is(err, ErrCorrupt) {
			return v, err
		}
	}
	return types.ObjectVersion{}, ErrNotFound
}

// RecoverSettings brings back the certificates and the logo if they were deleted after a moment.
// One that was replaced stays, so that a renewed certificate is not undone.
func (f *Files) RecoverSettings(ctx context.Context, moment time.Time) (Recovery, error) {
	kept, err := f.versions(ctx, f.bucket, topology.SettingsPrefix)
	if err != nil {
		return Recovery{}, err
	}
	var r Recovery
	for _, key := range slices.Sorted(maps.Keys(kept)) {
		if h := kept[key]; h.deletedAt.After(moment) && len(h.versions) > 0 {
			if err := f.makeCurrent(ctx, h.versions[0]); err != nil {
				return r, failed("bring back", key, err)
			}
			r.Recovered = append(r.Recovered, key)
		}
	}
	return r, nil
}

func (f *Files) makeCurrent(ctx context.Context, v types.ObjectVersion) error {
	_, err := f.client.CopyObject(ctx, &s3.CopyObjectInput{
		Bucket: &f.bucket, Key: v.Key, CopySource: new(f.bucket + "/" + *v.Key + "?versionId=" + url.QueryEscape(aws.ToString(v.VersionId))),
		AnnotationDirective: types.AnnotationDirectiveExclude,
		TaggingDirective:    types.TaggingDirectiveReplace, // only the scanner may write its tag, and it scans the copy anew
	})
	return err
}
