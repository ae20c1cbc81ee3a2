package provision

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	dynamotypes "github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/paraph/paraph/internal/topology"
)

// table leaves time-to-live off. AWS deletes days late, so no code may count on it,
// and an emulator would delete by the wall clock, not by the stack's.
func (s *stack) table(ctx context.Context) error {
	client := dynamodb.NewFromConfig(s.aws)
	input := &dynamodb.CreateTableInput{
		TableName:   &s.settings.Table,
		BillingMode: dynamotypes.BillingModePayPerRequest,
		KeySchema:   keySchema(topology.PartitionKey, topology.SortKey),
	}
	keys := []string{topology.PartitionKey, topology.SortKey}
	for _, index := range topology.Indexes() {
		for _, name := range []string{index.PartitionKey, index.SortKey} {
			if !slices.Contains(keys, name) { // two indexes can share a key
				keys = append(keys, name)
			}
		}
		input.GlobalSecondaryIndexes = append(input.GlobalSecondaryIndexes, dynamotypes.GlobalSecondaryIndex{
			IndexName:  &index.Name,
			KeySchema:  keySchema(index.PartitionKey, index.SortKey),
			Projection: projection(index),
		})
	}
	input.AttributeDefinitions = stringAttributes(keys...)
	_, err := client.CreateTable(ctx, input)
	if hasCode(err, "ResourceInUse") {
		return s.addMissingIndexes(ctx, client)
	}
	return err
}

func (s *stack) addMissingIndexes(ctx context.Context, client *dynamodb.Client) error {
	described, err := client.DescribeTable(ctx, &dynamodb.DescribeTableInput{TableName: &s.settings.Table})
	if err != nil {
		return err
	}
	for _, index := range topology.Indexes() {
		same := func(have dynamotypes.GlobalSecondaryIndexDescription) bool { return *have.IndexName == index.Name }
		if slices.ContainsFunc(described.Table.GlobalSecondaryIndexes, same) {
			continue
		}
		_, err := client.UpdateTable(ctx, &dynamodb.UpdateTableInput{
			TableName:            &s.settings.Table,
			AttributeDefinitions: stringAttributes(index.PartitionKey, index.SortKey),
			GlobalSecondaryIndexUpdates: []dynamotypes.GlobalSecondaryIndexUpdate{{
				Create: &dynamotypes.CreateGlobalSecondaryIndexAction{
					IndexName:  &index.Name,
					KeySchema:  keySchema(index.PartitionKey, index.SortKey),
					Projection: projection(index),
				},
			}},
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func keySchema(partition, sort string) []dynamotypes.KeySchemaElement {
	return []dynamotypes.KeySchemaElement{
		{AttributeName: &partition, KeyType: dynamotypes.KeyTypeHash},
		{AttributeName: &sort, KeyType: dynamotypes.KeyTypeRange},
	}
}

func stringAttributes(names ...string) []dynamotypes.AttributeDefinition {
	var attributes []dynamotypes.AttributeDefinition
	for _, name := range names {
		attributes = append(attributes, dynamotypes.AttributeDefinition{
			AttributeName: &name, AttributeType: dynamotypes.ScalarAttributeTypeS,
		})
	}
	return attributes
}

func projection(index topology.Index) *dynamotypes.Projection {
	if len(index.Include) == 0 {
		return &dynamotypes.Projection{ProjectionType: dynamotypes.ProjectionTypeKeysOnly}
	}
	return &dynamotypes.Projection{ProjectionType: dynamotypes.ProjectionTypeInclude, NonKeyAttributes: index.Include}
}

func (s *stack) buckets(ctx context.Context) error {
	client := s3.NewFromConfig(s.aws, func(o *s3.Options) { o.UsePathStyle = true })
	for _, bucket := range []string{s.settings.FilesBucket, s.settings.ArchiveBucket} {
		if _, err := client.CreateBucket(ctx, &s3.CreateBucketInput{Bucket: &bucket}); unlessExists(err) != nil {
			return err
		}
		_, err := client.PutBucketVersioning(ctx, &s3.PutBucketVersioningInput{
			Bucket:                  &bucket,
			VersioningConfiguration: &s3types.VersioningConfiguration{Status: s3types.BucketVersioningStatusEnabled},
		})
		if err != nil {
			return err
		}
	}
	_, err := client.PutBucketNotificationConfiguration(ctx, &s3.PutBucketNotificationConfigurationInput{
		Bucket:                    &s.settings.FilesBucket,
		NotificationConfiguration: &s3types.NotificationConfiguration{QueueConfigurations: s.notifications()},
	})
	return err
}

func (s *stack) notifications() []s3types.QueueConfiguration {
	var notifications []s3types.QueueConfiguration
	for _, f := range topology.Functions() {
		if f.Queue == nil || f.Queue.Prefix == "" {
			continue
		}
		prefix := s3types.FilterRule{Name: s3types.FilterRuleNamePrefix, Value: &f.Queue.Prefix}
		notifications = append(notifications, s3types.QueueConfiguration{
			Id:       &f.Name,
			QueueArn: aws.String(QueueARN(s.settings.QueueURLPrefix + f.Name)),
			Events:   []s3types.Event{s3types.EventS3ObjectCreated},
			Filter:   &s3types.NotificationConfigurationFilter{Key: &s3types.S3KeyFilter{FilterRules: []s3types.FilterRule{prefix}}},
		})
	}
	return notifications
}
