package buckets

import (
	"cmp"
	"crypto/md5"
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

const metadataPrefix = "x-amz-meta-"

func (b *bucket) serveObject(w http.ResponseWriter, r *http.Request, key string) error {
	query := r.URL.Query()
	id := query.Get("versionId")
	switch {
	case query.Has("tagging"):
		return b.serveTags(w, r, key, id)
	case slices.ContainsFunc([]string{"acl", "attributes", "legal-hold", "retention", "uploadId"}, query.Has):
	case r.Method == http.MethodGet || r.Method == http.MethodHead:
		return b.get(w, r, key, id)
	case r.Method == http.MethodPut && r.Header.Get("X-Amz-Copy-Source") != "":
		return b.copy(w, r, key)
	case r.Method == http.MethodPut:
		return b.put(w, r, key)
	case r.Method == http.MethodDelete:
		v, err := b.remove(key, id)
		if err == nil {
			nameVersion(w, v)
			w.WriteHeader(http.StatusNoContent)
		}
		return err
	}
	return errUnsupported
}

func nameVersion(w http.ResponseWriter, v Version) {
	if v.Number != 0 {
		w.Header().Set("X-Amz-Version-Id", v.id())
	}
	if v.Marker {
		w.Header().Set("X-Amz-Delete-Marker", "true")
	}
}

// readable is find for a caller who wants an object, and no delete marker.
func (b *bucket) readable(key, id string) (Version, error) {
	v, found := b.find(key, id)
	switch {
	case found && !v.Marker:
		return v, nil
	case id == "":
		return v, errNoKey
	case found:
		return v, errMarker
	}
	return v, errNoVersion
}

func (b *bucket) open(key, id string) (Version, io.ReadSeekCloser, error) {
	b.mu.RLock()
	defer b.mu.RUnlock()
	v, err := b.readable(key, id)
	if err != nil {
		return v, nil, err
	}
	content, err := b.contents.open(v.Content)
	return v, content, err
}

func (b *bucket) get(w http.ResponseWriter, r *http.Request, key, id string) error {
	v, content, err := b.open(key, id)
	if err != nil {
		return err
	}
	defer content.Close()
	if !matches(r.Header.Get("If-Match"), v) {
		return errPrecondition
	}
	var first int64
	if _, err := fmt.Sscanf(r.Header.Get("Range"), "bytes=%d-", &first); err == nil && first >= v.Size {
		return refuse(http.StatusRequestedRangeNotSatisfiable, "InvalidRange", "The range starts after the object's end.")
	}
	nameVersion(w, v)
	w.Header().Set("ETag", v.ETag)
	w.Header().Set("Content-Type", v.ContentType)
	for name, value := range v.Metadata {
		w.Header()[metadataPrefix+name] = []string{value}
	}
	for name, values := range r.URL.Query() {
		if header, overrides := strings.CutPrefix(name, "response-"); overrides && slices.Contains(overridable, header) && values[0] != "" {
			w.Header().Set(header, values[0])
		}
	}
	r.Header.Del("If-Match")
	http.ServeContent(w, r, "", v.Modified, content)
	return nil
}

var overridable = []string{"cache-control", "content-disposition", "content-encoding", "content-language", "content-type", "expires"}

// matches reports whether a version meets an If-Match, which may be absent.
func matches(condition string, v Version) bool {
	return condition == "" || condition == "*" || strings.Trim(condition, `"`) == strings.Trim(v.ETag, `"`)
}

// described is a new version with the type, metadata and tags that a request gives it.
func described(key string, header http.Header) Version {
	v := Version{
		Key: key, ContentType: cmp.Or(header.Get("Content-Type"), "application/octet-stream"),
		Metadata: map[string]string{}, Tags: map[string]string{},
	}
	for name, values := range header {
		if label, is := strings.CutPrefix(strings.ToLower(name), metadataPrefix); is {
			v.Metadata[label] = values[0]
		}
	}
	tags, _ := url.ParseQuery(header.Get("X-Amz-Tagging"))
	for name := range tags {
		v.Tags[name] = tags.Get(name)
	}
	return v
}

// addIf is add under a request's conditions.
func (b *bucket) addIf(header http.Header, v Version, event string) (Version, error) {
	latest, err := b.readable(v.Key, "")
	switch exists := err == nil; {
	case exists && (header.Get("If-None-Match") == "*" || !matches(header.Get("If-Match"), latest)):
		err = errPrecondition
	case exists || header.Get("If-Match") == "":
		return b.add(v, event)
	}
	b.contents.release(v.Content)
	return v, err
}

func (b *bucket) put(w http.ResponseWriter, r *http.Request, key string) error {
	data, err := io.ReadAll(r.Body)
	if err != nil {
		return refuse(http.StatusBadRequest, "IncompleteBody", err.Error())
	}
	v := described(key, r.Header)
	v.Size, v.ETag = int64(len(data)), fmt.Sprintf(`"%x"`, md5.Sum(data))
	if v.Content, err = b.contents.add(data); err != nil {
		return err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if v, err = b.addIf(r.Header, v, "ObjectCreated:Put"); err != nil {
		return err
	}
	nameVersion(w, v)
	w.Header().Set("ETag", v.ETag)
	return nil
}

func (b *bucket) copy(w http.ResponseWriter, r *http.Request, key string) error {
	path, id, _ := strings.Cut(r.Header.Get("X-Amz-Copy-Source"), "?versionId=")
	path, err := url.PathUnescape(path)
	if err != nil {
		return refuse(http.StatusBadRequest, "InvalidArgument", "The copy's source is not URL-encoded.")
	}
	fromBucket, fromKey, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.buckets[fromBucket] == nil {
		return errNoBucket
	}
	v, err := b.buckets[fromBucket].readable(fromKey, id)
	if err != nil {
		return err
	}
	if !matches(r.Header.Get("X-Amz-Copy-Source-If-Match"), v) {
		return errPrecondition
	}
	v.Key = key
	given := described(key, r.Header)
	if r.Header.Get("X-Amz-Metadata-Directive") == "REPLACE" {
		v.ContentType, v.Metadata = given.ContentType, given.Metadata
	}
	if r.Header.Get("X-Amz-Tagging-Directive") == "REPLACE" {
		v.Tags = given.Tags
	}
	b.contents.share(v.Content)
	if v, err = b.addIf(r.Header, v, "ObjectCreated:Copy"); err != nil {
		return err
	}
	nameVersion(w, v)
	return writeXML(w, http.StatusOK, struct {
		XMLName      xml.Name `xml:"CopyObjectResult"`
		ETag         string
		LastModified time.Time
	}{ETag: v.ETag, LastModified: v.Modified})
}

type tag struct{ Key, Value string }

func (b *bucket) serveTags(w http.ResponseWriter, r *http.Request, key, id string) error {
	var tagging struct {
		XMLName xml.Name `xml:"Tagging"`
		Tags    []tag    `xml:"TagSet>Tag"`
	}
	if r.Method == http.MethodPut && xml.NewDecoder(r.Body).Decode(&tagging) != nil {
		return errMalformed
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	v, err := b.readable(key, id)
	if err != nil {
		return err
	}
	if r.Method == http.MethodGet {
		for _, name := range slices.Sorted(maps.Keys(v.Tags)) {
			tagging.Tags = append(tagging.Tags, tag{name, v.Tags[name]})
		}
		return writeXML(w, http.StatusOK, tagging)
	}
	v.Tags = map[string]string{}
	for _, t := range tagging.Tags {
		v.Tags[t.Key] = t.Value
	}
	return b.journal.Apply(v.Saved(b.name))
}
