// Package forget takes what tombstones and exclusions cover out of the facts.
package forget

import "astore/transform"

// Rules is transform.Sieve.
type Rules = transform.Sieve

// Apply is transform.Sift.
var Apply = transform.Sift

// Removal is transform.Removal.
type Removal = transform.Removal

// RowChange is transform.RowChange.
type RowChange = transform.RowChange

// RemovedRow is transform.RemovedRow.
const RemovedRow = transform.RemovedRow

// SessionTombstones is transform.ForgetSessions.
var SessionTombstones = transform.ForgetSessions

// ProjectTombstones is transform.ForgetProjects.
var ProjectTombstones = transform.ForgetProjects

// TimeTombstones is transform.ForgetBefore.
var TimeTombstones = transform.ForgetBefore
