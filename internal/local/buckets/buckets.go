// Package buckets keeps S3's objects in a journal and a folder, and answers the calls about objects that Paraph makes.
// kumo could not be given an object back with its version id, which documents store, and would walk a whole bucket for each listing.
// It still has the buckets' settings. They are not kept: creating a bucket again finds its objects.
package buckets

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/paraph/paraph/internal/local/journal"
	"github.com/paraph/paraph/internal/local/underway"
)

// Buckets are all buckets of an emulator.
type Buckets struct {
	journal  *journal.Journal
	contents *contents
	queues   *underway.Work
	kumo     http.Handler

	// mu is held from a look at an object until it is changed, or its content is opened.
	mu      sync.RWMutex
	buckets map[string]*bucket
}

type bucket struct {
	*Buckets
	name      string
	versioned bool
	notifies  []queueConfiguration
}

// Open serves the objects in a journal, whose bytes are in folder, or in memory if that is empty. Every other request goes to kumo.
func Open(j *journal.Journal, folder string, queues *underway.Work, kumo http.Handler) (*Buckets, error) {
	c := &contents{folder: folder, journal: j, users: map[string]int{}, memory: map[string][]byte{}}
	for _, value := range j.From(allVersions, "") {
		c.share(decode(value).Content)
	}
	return &Buckets{journal: j, contents: c, queues: queues, kumo: kumo, buckets: map[string]*bucket{}}, c.removeUnused()
}

// refusal is an S3 error.
type refusal struct {
	XMLName       xml.Name `xml:"Error"`
	status        int
	Code, Message string
}

func (r refusal) Error() string { return r.Message }

func refuse(status int, code, message string) error {
	return refusal{status: status, Code: code, Message: message}
}

var (
	errNoKey        = refuse(http.StatusNotFound, "NoSuchKey", "The specified key does not exist.")
	errNoVersion    = refuse(http.StatusNotFound, "NoSuchVersion", "The specified version does not exist.")
	errNoBucket     = refuse(http.StatusNotFound, "NoSuchBucket", "The specified bucket does not exist.")
	errMarker       = refuse(http.StatusMethodNotAllowed, "MethodNotAllowed", "That version is a delete marker.")
	errPrecondition = refuse(http.StatusPreconditionFailed, "PreconditionFailed", "A precondition of the request does not hold.")
	errMalformed    = refuse(http.StatusBadRequest, "MalformedXML", "The request's XML cannot be read.")
	errExpired      = refuse(http.StatusForbidden, "AccessDenied", "Request has expired")
	errUnsupported  = refuse(http.StatusNotImplemented, "NotImplemented", "The local stack's S3 does not have this operation.")
)

func (bs *Buckets) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name, key, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	bs.mu.RLock()
	b := bs.buckets[name]
	bs.mu.RUnlock()

	var err error
	switch query := r.URL.Query(); {
	case key == "" && r.Method == http.MethodPut:
		err = bs.configure(w, r, name)
	case b == nil:
		bs.kumo.ServeHTTP(w, r)
	case expired(r):
		err = errExpired
	case key != "":
		err = b.serveObject(w, r, key)
	case query.Has("list-type"):
		err = b.listObjects(w, query)
	case query.Has("versions"):
		err = b.listVersions(w, query)
	case r.Method == http.MethodHead || r.Method == http.MethodGet && isSetting(query):
		bs.kumo.ServeHTTP(w, r)
	default:
		err = errUnsupported
	}
	if err != nil {
		answer, refused := errors.AsType[refusal](err)
		if !refused {
			answer = refusal{status: http.StatusInternalServerError, Code: "InternalError", Message: err.Error()}
		}
		_ = writeXML(w, answer.status, answer)
	}
}

// isSetting tells a request for a setting, such as ?versioning, from a listing of the first kind, of which kumo knows nothing.
func isSetting(query map[string][]string) bool {
	for name, values := range query {
		if values[0] == "" && name != "prefix" && name != "delimiter" && name != "marker" {
			return true
		}
	}
	return false
}

// expired goes by the wall clock, as the signature does.
func expired(r *http.Request) bool {
	query := r.URL.Query()
	signed, _ := time.Parse("20060102T150405Z", query.Get("X-Amz-Date"))
	seconds, _ := strconv.Atoi(query.Get("X-Amz-Expires"))
	return query.Has("X-Amz-Signature") && time.Since(signed).Seconds() > float64(seconds)
}

// configure passes a new bucket or setting to kumo, and notes what matters to objects if kumo accepts it.
func (bs *Buckets) configure(w http.ResponseWriter, r *http.Request, name string) error {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return err
	}
	var settings struct {
		Status             string
		QueueConfiguration []queueConfiguration
	}
	_ = xml.Unmarshal(body, &settings) // kumo judges the body
	r.Body = io.NopCloser(bytes.NewReader(body))
	bs.kumo.ServeHTTP(onSuccess{w, func() {
		bs.mu.Lock()
		defer bs.mu.Unlock()
		if bs.buckets[name] == nil {
			bs.buckets[name] = &bucket{Buckets: bs, name: name}
		}
		switch b, query := bs.buckets[name], r.URL.Query(); {
		case query.Has("versioning"):
			// Suspending is left out: an object without a version would sort as the oldest.
			b.versioned = b.versioned || settings.Status == "Enabled"
		case query.Has("notification"):
			b.notifies = settings.QueueConfiguration
		}
	}}, r)
	return nil
}

// onSuccess runs a function before a client can learn of a success.
type onSuccess struct {
	http.ResponseWriter
	run func()
}

func (w onSuccess) WriteHeader(status int) {
	if status == http.StatusOK {
		w.run()
	}
	w.ResponseWriter.WriteHeader(status)
}

func writeXML(w http.ResponseWriter, status int, value any) error {
	body, err := xml.Marshal(value)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/xml")
	w.WriteHeader(status)
	_, _ = w.Write(append([]byte(xml.Header), body...))
	return nil
}
