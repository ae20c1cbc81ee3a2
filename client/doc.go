// Package client calls Paraph's API and verifies its webhooks. It needs only the standard library.
//
// # Sending a document
//
// Make a [Client] with [New]. [Client.SendFiles] hands over the file and its signers, [Client.WaitSent] tells
// whether the file was accepted, and [Client.WaitSealed] returns the sealed PDF once everyone has signed.
// To build a draft in steps, use [Client.CreateDocument], [Client.AddSigner], [Client.AddField] and [Client.Send].
// Once it is sent, [Client.UpdateSigner] corrects a typo, [Client.Reopen] a missed deadline, and [Client.Cancel] withdraws it.
//
// # Testing your program
//
// With a test key, [Client.TestSign], [Client.TestDecline] and [Client.TestExpire] reach every outcome without a browser or a wait.
//
// # Retries
//
// Every POST carries an idempotency key, so the client can repeat any request that fails for a passing reason without
// doing anything twice. [RetryPolicy] says how often. Give your own [IdempotencyKey] to stay safe across a restart.
//
// # Lists
//
// [All] turns a method that reads one page, such as [Client.SearchDocuments], into an iterator over the whole list.
//
// # Templates
//
// [Client.CreateTemplate] saves a document that is ready, and [Client.SendTemplate] sends it to other people with no further upload.
//
// # Errors
//
// A refusal is an [*Error], and errors.Is matches its [Code]. [Classify] says what to do about any error from this
// package. A wait for a document that can no longer be sealed ends with a [*StoppedError].
//
// # Webhooks
//
// [Client.CreateWebhook] registers an endpoint and returns its secret. In the endpoint's handler, [VerifyWebhook] checks
// a delivery and returns its [Event]. [Client.WebhookDeliveries] shows what was sent, and why an attempt failed.
package client
