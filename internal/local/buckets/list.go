package buckets

import (
	"cmp"
	"encoding/xml"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const maxKeys = 1000

type listed struct {
	Key          string
	ID           string `xml:"VersionId,omitempty"`
	IsLatest     bool   `xml:",omitempty"`
	LastModified time.Time
	ETag         string `xml:",omitempty"`
	Size         int64
}

func (b *bucket) listObjects(w http.ResponseWriter, query url.Values) error {
	type folder struct{ Prefix string }
	page := struct {
		XMLName               xml.Name `xml:"ListBucketResult"`
		Name, Prefix          string
		KeyCount              int
		IsTruncated           bool
		NextContinuationToken string `xml:",omitempty"`
		Contents              []listed
		CommonPrefixes        []folder
	}{Name: b.name, Prefix: query.Get("prefix")}
	limit, _ := strconv.Atoi(query.Get("max-keys"))
	if limit <= 0 || limit > maxKeys {
		limit = maxKeys
	}
	delimiter, lastKey, lastFolder := query.Get("delimiter"), "", ""
	for v, latest := range b.under(page.Prefix, cmp.Or(query.Get("continuation-token"), query.Get("start-after"))) {
		if !latest || v.Marker {
			continue
		}
		name, _, inFolder := strings.Cut(v.Key[len(page.Prefix):], delimiter)
		name, inFolder = page.Prefix+name+delimiter, inFolder && delimiter != ""
		if inFolder && name == lastFolder {
			lastKey = v.Key
			continue
		}
		if page.KeyCount == limit {
			page.IsTruncated, page.NextContinuationToken = true, lastKey
			break
		}
		if inFolder {
			page.CommonPrefixes, lastFolder = append(page.CommonPrefixes, folder{name}), name
		} else {
			page.Contents = append(page.Contents, listed{Key: v.Key, LastModified: v.Modified, ETag: v.ETag, Size: v.Size})
		}
		page.KeyCount, lastKey = page.KeyCount+1, v.Key
	}
	return writeXML(w, http.StatusOK, page)
}

// listVersions gives all in one page.
func (b *bucket) listVersions(w http.ResponseWriter, query url.Values) error {
	page := struct {
		XMLName               xml.Name `xml:"ListVersionsResult"`
		Name, Prefix          string
		IsTruncated           bool
		Version, DeleteMarker []listed
	}{Name: b.name, Prefix: query.Get("prefix")}
	for v, latest := range b.under(page.Prefix, query.Get("key-marker")) {
		entry := listed{v.Key, v.id(), latest, v.Modified, v.ETag, v.Size}
		if v.Marker {
			page.DeleteMarker = append(page.DeleteMarker, entry)
		} else {
			page.Version = append(page.Version, entry)
		}
	}
	return writeXML(w, http.StatusOK, page)
}
