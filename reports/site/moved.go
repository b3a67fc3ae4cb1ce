package site

var WithTwins = WithHTMLCopies
