package roles

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/mail"
	"net/url"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/aws/aws-sdk-go-v2/service/sesv2"
	"github.com/aws/aws-sdk-go-v2/service/sfn"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
)

// ownStateMachine stands for the state machine that issued a task token, which the call does not name.
const ownStateMachine = "the state machine"

const listBucket = "s3:ListBucket"

// needs returns what IAM must allow for a call to end as it did, after AWS's Service Authorization Reference.
func needs(input any, outcome error) ([]Access, error) {
	switch in := input.(type) {
	case *dynamodb.GetItemInput:
		return one("dynamodb:GetItem", table(*in.TableName, ""))
	case *dynamodb.PutItemInput:
		return one("dynamodb:PutItem", table(*in.TableName, ""))
	case *dynamodb.UpdateItemInput:
		return one("dynamodb:UpdateItem", table(*in.TableName, ""))
	case *dynamodb.DeleteItemInput:
		return one("dynamodb:DeleteItem", table(*in.TableName, ""))
	case *dynamodb.QueryInput:
		return one("dynamodb:Query", table(*in.TableName, aws.ToString(in.IndexName)))
	case *dynamodb.TransactWriteItemsInput:
		return transactionNeeds(in), nil

	case *s3.GetObjectInput:
		return readNeeds(*in.Bucket, *in.Key, in.VersionId != nil, outcome), nil
	case *s3.HeadObjectInput:
		return readNeeds(*in.Bucket, *in.Key, in.VersionId != nil, outcome), nil
	case *s3.GetObjectTaggingInput:
		return one(ofVersion("s3:GetObject", in.VersionId != nil)+"Tagging", object(*in.Bucket, *in.Key))
	case *s3.PutObjectInput:
		return writeNeeds(object(*in.Bucket, *in.Key), extras{
			tags: in.Tagging != nil, acl: in.ACL != "", retention: in.ObjectLockMode != "", hold: in.ObjectLockLegalHoldStatus != "",
		}), nil
	case *s3.CopyObjectInput:
		return copyNeeds(in, outcome)
	case *s3.DeleteObjectInput:
		return one(ofVersion("s3:DeleteObject", in.VersionId != nil), object(*in.Bucket, *in.Key))
	case *s3.ListObjectVersionsInput:
		return one("s3:ListBucketVersions", bucket(*in.Bucket))
	case *s3.ListObjectsV2Input:
		return one(listBucket, bucket(*in.Bucket))

	case *eventbridge.PutEventsInput:
		return eventNeeds(in), nil
	case *sqs.SendMessageInput:
		return one("sqs:SendMessage", "queue "+*in.QueueUrl)
	case *sqs.GetQueueAttributesInput:
		return one("sqs:GetQueueAttributes", "queue "+*in.QueueUrl)
	case *sfn.StartExecutionInput:
		return one("states:StartExecution", *in.StateMachineArn)
	case *sfn.DescribeExecutionInput:
		return one("states:DescribeExecution", *in.ExecutionArn)
	case *sfn.SendTaskSuccessInput:
		// The reference lists no resource for this action. The CDK's grantTaskResponse names the state machine.
		return one("states:SendTaskSuccess", ownStateMachine)
	case *kms.SignInput:
		return one("kms:Sign", "key "+*in.KeyId)
	case *kms.GetPublicKeyInput:
		return one("kms:GetPublicKey", "key "+*in.KeyId)
	case *secretsmanager.GetSecretValueInput:
		return one("secretsmanager:GetSecretValue", Secret(*in.SecretId))
	case *sesv2.SendEmailInput:
		return mailNeeds(in)
	default:
		return nil, fmt.Errorf("e2e/roles does not know what a call with %T needs", input)
	}
}

func one(action, resource string) ([]Access, error) { return []Access{{action, resource}}, nil }

// transactionNeeds follows from a transaction having no action of its own.
func transactionNeeds(in *dynamodb.TransactWriteItemsInput) (all []Access) {
	for _, part := range in.TransactItems {
		switch {
		case part.Put != nil:
			all = append(all, Access{"dynamodb:PutItem", table(*part.Put.TableName, "")})
		case part.Update != nil:
			all = append(all, Access{"dynamodb:UpdateItem", table(*part.Update.TableName, "")})
		case part.Delete != nil:
			all = append(all, Access{"dynamodb:DeleteItem", table(*part.Delete.TableName, "")})
		case part.ConditionCheck != nil:
			all = append(all, Access{"dynamodb:ConditionCheckItem", table(*part.ConditionCheck.TableName, "")})
		}
	}
	return all
}

func ofVersion(action string, versioned bool) string {
	if versioned {
		return action + "Version"
	}
	return action
}

// readNeeds includes listing if the key was missing: S3 tells that only to those who may list, and answers others with 403.
func readNeeds(bucketName, key string, versioned bool, outcome error) []Access {
	all := []Access{{ofVersion("s3:GetObject", versioned), object(bucketName, key)}}
	if response, ok := errors.AsType[*awshttp.ResponseError](outcome); ok && response.HTTPStatusCode() == http.StatusNotFound {
		all = append(all, Access{listBucket, bucket(bucketName)})
	}
	return all
}

// extras are what a write sets besides the object's content.
type extras struct{ tags, acl, retention, hold bool }

func writeNeeds(target string, with extras) (all []Access) {
	for action, needed := range map[string]bool{
		"s3:PutObject": true, "s3:PutObjectTagging": with.tags, "s3:PutObjectAcl": with.acl,
		"s3:PutObjectRetention": with.retention, "s3:PutObjectLegalHold": with.hold,
	} {
		if needed {
			all = append(all, Access{action, target})
		}
	}
	return all
}

// copyNeeds takes every source to have tags, since on AWS GuardDuty adds one that no emulator does.
func copyNeeds(in *s3.CopyObjectInput, outcome error) ([]Access, error) {
	source, err := url.Parse(*in.CopySource)
	if err != nil {
		return nil, err
	}
	sourceBucket, key, _ := strings.Cut(strings.TrimPrefix(source.Path, "/"), "/")
	versioned, copiesTags := source.Query().Has("versionId"), in.TaggingDirective != s3types.TaggingDirectiveReplace

	all := readNeeds(sourceBucket, key, versioned, outcome)
	if copiesTags {
		all = append(all, Access{ofVersion("s3:GetObject", versioned) + "Tagging", object(sourceBucket, key)})
	}
	return append(all, writeNeeds(object(*in.Bucket, *in.Key), extras{
		tags: copiesTags || in.Tagging != nil, acl: in.ACL != "", retention: in.ObjectLockMode != "", hold: in.ObjectLockLegalHoldStatus != "",
	})...), nil
}

func eventNeeds(in *eventbridge.PutEventsInput) (all []Access) {
	for _, entry := range in.Entries {
		all = append(all, Access{"events:PutEvents", "bus " + cmp.Or(aws.ToString(entry.EventBusName), "default")})
	}
	return all
}

// mailNeeds asks for both actions for raw content: the reference names the first, and SES's refusals name the second.
func mailNeeds(in *sesv2.SendEmailInput) (all []Access, err error) {
	sender, err := mail.ParseAddress(aws.ToString(in.FromEmailAddress))
	if err != nil {
		return nil, fmt.Errorf("the sender of a mail: %w", err)
	}
	actions := []string{"ses:SendEmail"}
	if in.Content.Raw != nil {
		actions = append(actions, "ses:SendRawEmail")
	}
	for _, action := range actions {
		all = append(all, Access{action, "identity/" + sender.Address})
		if in.ConfigurationSetName != nil {
			all = append(all, Access{action, "configuration-set/" + *in.ConfigurationSetName})
		}
	}
	return all, nil
}
