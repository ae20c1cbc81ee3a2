package topology

import "slices"

// endsRetention lets the sweeper delete a document for good. It has no right to bypass, shorten or lift a lock,
// so S3 itself refuses to delete a locked version. Without the two rights to read a lock, HeadObject would leave it out.
var endsRetention = slices.Concat(
	allow(Table, "dynamodb:ConditionCheckItem"),
	allow(FilesBucket, "s3:ListBucketVersions"), onFiles("s3:DeleteObjectVersion", DocumentPrefixes()),
	allow(ArchiveBucket, "s3:ListBucketVersions"),
	onSealedFiles("s3:GetObjectVersion", "s3:GetObjectRetention", "s3:GetObjectLegalHold", "s3:DeleteObjectVersion"),
	reads(ErasurePrefix), writes(ErasurePrefix))
