package truth

import "time"

// Every threshold that decides a verdict, with its reason.
const (
	// longestDebounce is the longest timer of an action's own that may still be the way to its write.
	// Autosaves and "undo" periods are a few seconds; what takes longer is a timeout or a cache's.
	longestDebounce = 10 * time.Second
	// longestFlush is the longest wait for a timer that is only suspected of writing: one that was there
	// before the action, or that a harmless-looking action set. Nearly every page has some.
	longestFlush = 5 * time.Second
	// timerSlack allows for a timer that runs late on a busy machine.
	timerSlack = 2 * time.Second
	// handOverTime is how long work may take with no timer or request to show for it, as through a local database or a worker.
	handOverTime = 150 * time.Millisecond
	// promptAnswer is the longest that an answer may take for the surface to be still awaiting the page's reaction to it.
	promptAnswer = time.Second
	// retryPatience is how long after a failure a page's timer may still be a retry. Usual back-offs begin at a second or two.
	retryPatience = 4 * time.Second
	// unseenRetry is how long a page has to fetch a new token, or a queue to try again. That may leave no timer of the action's.
	unseenRetry = time.Second
	// replyPatience is how long a socket's message waits for a reply. Many get none, so silence is no failure.
	replyPatience = 2 * time.Second
	// remembered is how long after an action a write can still be put down to it without a trace.
	remembered = 30 * time.Second
	// shortestTelling is the length of the shortest value that ties a write of doubtful purpose to the step that entered it. Any body may hold a "1".
	shortestTelling = 3
	// mostNotices is how many of the latest new notices are weighed; a page that logs without end has more.
	mostNotices = 50
	// namedShare is how much of an error message a condition must spell out to be asking for that message.
	namedShare = 0.5
	// Sniffed is how many of a download's first bytes are judged: enough to pass a page's styles and reach its form.
	Sniffed = 256 << 10
	// longestErrorFile is the size of the longest download that may be no more than a line of complaint.
	longestErrorFile = 200
)
