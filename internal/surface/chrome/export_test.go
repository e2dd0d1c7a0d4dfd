package chrome

import "context"

// StopWorkers stops the service workers, as the browser does with idle ones.
func (s *Session) StopWorkers(ctx context.Context) error {
	if err := s.do(ctx, "ServiceWorker.enable", nil, nil); err != nil {
		return err
	}
	return s.do(ctx, "ServiceWorker.stopAllWorkers", nil, nil)
}
