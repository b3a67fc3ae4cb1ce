package lineage

import "astore/reports/resume"

type ResumeQuery = resume.Query

var NewResume = resume.New
var ResumeParts = resume.LedgerParts
