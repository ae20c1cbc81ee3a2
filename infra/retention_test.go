package main

import (
	"slices"
	"testing"

	"github.com/paraph/paraph/internal/topology"
)

func TestOnlyTheSweeperDeletesFromTheArchiveAndNoFunctionCanLiftALock(t *testing.T) {
	lifts := []string{"s3:BypassGovernanceRetention", "s3:PutObjectRetention", "s3:PutObjectLegalHold", "s3:PutBucketObjectLockConfiguration"}
	archive := "bucket " + deployed.bucket(t, "archive").ref() + "/" + topology.SealedPrefix + "*"
	for _, f := range topology.Functions() {
		var onArchive []string
		for _, access := range synthesisedRole(t, f.Name) {
			if slices.Contains(lifts, access.Action) {
				t.Errorf("%s has %s", f.Name, access.Action)
			}
			if access.Resource == archive {
				onArchive = append(onArchive, access.Action)
			}
		}
		sweeps := f.Name == topology.Sweep
		// A delete marker needs no bypass, and would hide a locked file.
		if slices.Contains(onArchive, "s3:DeleteObject") || slices.Contains(onArchive, "s3:DeleteObjectVersion") != sweeps ||
			sweeps && (!slices.Contains(onArchive, "s3:GetObjectRetention") || !slices.Contains(onArchive, "s3:GetObjectLegalHold")) {
			t.Errorf("%s has %v on the archive", f.Name, onArchive)
		}
	}
}
