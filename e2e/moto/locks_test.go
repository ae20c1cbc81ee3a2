package moto

import (
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/google/uuid"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/aws/files"
	"github.com/paraph/paraph/internal/local/emulator"
	"github.com/paraph/paraph/internal/local/tooltest"
	"github.com/paraph/paraph/internal/topology"
)

func TestErasingBypassesGovernanceAndReportsWhatOtherLocksKeep(t *testing.T) {
	t.Parallel()
	ctx, cfg := t.Context(), emulator.Config(startMoto(t, tooltest.FreePorts(t, 1)[0]))
	client := s3.NewFromConfig(cfg, func(o *s3.Options) { o.UsePathStyle = true })
	for bucket, locked := range map[string]bool{"files": false, "archive": true} {
		_, err := client.CreateBucket(ctx, &s3.CreateBucketInput{Bucket: &bucket, ObjectLockEnabledForBucket: &locked})
		rig.Must(t, err)
	}
	buckets, until := files.New(cfg, "files", "archive"), time.Now().Add(time.Hour).UTC().Truncate(time.Second)
	for name, c := range map[string]struct {
		lock       types.ObjectLockMode
		hold       types.ObjectLockLegalHoldStatus
		governance files.Governance
		stays      bool
	}{
		"governance, for an operator": {types.ObjectLockModeGovernance, "", files.BypassGovernance, false},
		"governance, for a function":  {types.ObjectLockModeGovernance, "", files.RespectGovernance, true},
		"compliance":                  {types.ObjectLockModeCompliance, "", files.BypassGovernance, true},
		"a legal hold":                {types.ObjectLockModeGovernance, types.ObjectLockLegalHoldStatusOn, files.BypassGovernance, true},
	} {
		id := uuid.NewString()
		locked, free := topology.SealedPrefix+id+".pdf", topology.SealedPrefix+id+"/unlocked"
		for _, in := range []s3.PutObjectInput{{Key: &free}, {Key: &locked, ObjectLockMode: c.lock, ObjectLockRetainUntilDate: &until, ObjectLockLegalHoldStatus: c.hold}} {
			in.Bucket, in.Body, in.ChecksumAlgorithm = new("archive"), strings.NewReader(name), types.ChecksumAlgorithmCrc32
			_, err := client.PutObject(ctx, &in)
			rig.Must(t, err)
		}
		held, err := buckets.EraseDocument(ctx, id, c.governance)
		rig.Must(t, err)
		left, err := client.ListObjectVersions(ctx, &s3.ListObjectVersionsInput{Bucket: new("archive"), Prefix: new(topology.SealedPrefix + id)})
		rig.Must(t, err)
		if len(held) != len(left.Versions) || c.stays != (len(held) == 1) {
			t.Errorf("%s: %d versions are left, and these are reported: %+v", name, len(left.Versions), held)
		} else if c.stays && (held[0].Key != locked || held[0].Lock != c.lock || !held[0].Until.Equal(until) || held[0].LegalHold != (c.hold != "")) {
			t.Errorf("%s is reported as %+v", name, held[0])
		}
	}
}
