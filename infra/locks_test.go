package main

import (
	"path"
	"strings"
	"testing"

	"github.com/paraph/paraph/internal/topology"
)

func TestNoFunctionCanGetPastALockOrScanTheTable(t *testing.T) {
	forbidden := []string{
		"s3:BypassGovernanceRetention", "s3:PutObjectRetention", "s3:PutObjectLegalHold", "s3:PutBucketObjectLockConfiguration",
		"s3:PutBucketPolicy", "dynamodb:Scan",
	}
	for _, f := range topology.Functions() {
		for _, allowed := range synthesisedRole(t, f.Name) {
			for _, action := range forbidden {
				if matches, err := path.Match(strings.ToLower(allowed.Action), strings.ToLower(action)); matches || err != nil {
					t.Errorf("the role of %s allows %s", f.Name, allowed.Action)
				}
			}
		}
	}
}
