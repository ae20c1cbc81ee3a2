package faults

import (
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/aws/aws-sdk-go-v2/feature/dynamodb/attributevalue"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/aws/store"
	adminprogram "github.com/paraph/paraph/internal/program/admin"
	"github.com/paraph/paraph/internal/program/backend"
	"github.com/paraph/paraph/internal/topology"
)

const nothingLeft invariant = "nothing is left of a deleted or erased document, or of saved entries"

func (s *story) remove() bool {
	_, s.deleted = s.api(http.MethodDelete, s.path(), nil, http.StatusNoContent, http.StatusNotFound)
	return s.deleted
}

// isAtRest waits for the seal and the evidence. An operator's erasure would wait minutes of wall time for them.
func (s *story) isAtRest() bool {
	d, err := s.layer.backend.Store.Document(s.t.Context(), store.System, s.id)
	rig.Must(s.t, err)
	return d.Seal != nil && !d.Busy()
}

// erase is the operator's command. Its calls fail as a function's do, and it is then run again.
// The last try meets no fault, since each scans the table and few get through so many calls.
func (s *story) erase() bool {
	for try := 1; try <= triesPerRound; try++ {
		cfg := s.layer.backend.AWS.Copy()
		if try < triesPerRound {
			s.layer.changeAWS("", &cfg)
		}
		eraser := adminprogram.Eraser(backend.New(s.stack.Settings, cfg, s.stack.Now), io.Discard)
		_, err := eraser.Document(s.t.Context(), s.id)
		if err == nil {
			s.deleted, s.erased = true, true
			return true
		}
		if !strings.Contains(err.Error(), injected) {
			s.find(wrongAnswer, "erasing failed: %v", err)
		}
		s.counts.add("erasures run again")
	}
	return false
}

// item is one of the table's.
type item map[string]any

func (r *run) items() (all []item) {
	pages := dynamodb.NewScanPaginator(dynamodb.NewFromConfig(r.layer.backend.AWS), &dynamodb.ScanInput{TableName: &r.stack.Settings.Table})
	for pages.HasMorePages() {
		page, err := pages.NextPage(r.t.Context())
		rig.Must(r.t, err)
		var some []item
		rig.Must(r.t, attributevalue.UnmarshalListOfMaps(page.Items, &some))
		all = append(all, some...)
	}
	return all
}

// checkRemains passes over items that have a time to live, and the sweeper's place in its walks.
func (r *run) checkRemains(items []item) {
	for _, it := range items {
		key := fmt.Sprint(it["pk"], " ", it["sk"])
		if it["delete_after"] != nil && !strings.Contains(key, " ENTRIES#") || strings.HasPrefix(key, "WALK#") {
			continue
		}
		data, _ := it["data"].(string)
		for _, s := range r.stories {
			if s.deleted && strings.Contains(key+data, s.id) || s.id != "" && strings.HasPrefix(key, "DOC#"+s.id+" ENTRIES#") {
				s.find(nothingLeft, "the item %s", key)
			}
		}
	}
	for _, bucket := range []string{r.stack.Settings.FilesBucket, r.stack.Settings.ArchiveBucket} {
		for pages := s3.NewListObjectVersionsPaginator(r.s3, &s3.ListObjectVersionsInput{Bucket: &bucket}); pages.HasMorePages(); {
			page, err := pages.NextPage(r.t.Context())
			rig.Must(r.t, err)
			for _, version := range page.Versions {
				for _, s := range r.stories {
					if key := *version.Key; s.erased && strings.Contains(key, s.id) && !strings.HasPrefix(key, topology.ErasurePrefix) {
						s.find(nothingLeft, "a version of %s", key)
					}
				}
			}
		}
	}
}
