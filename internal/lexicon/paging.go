package lexicon

// The classes by which errand goes through a list.
const (
	LaterPage   Class = "later page"   // next, load more
	EarlierPage Class = "earlier page" // previous
	PageWord    Class = "page word"    // what else a pager's name may say
	MoreItems   Class = "more items"   // a pager that adds to the page
	ToList      Class = "to list"      // the way back from an item's own view
	Clearing    Class = "clearing"     // what takes an item off a list
	Identifier  Class = "identifier"   // the header of a column that names records
)
