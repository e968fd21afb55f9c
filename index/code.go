package index

import (
	"context"

	"github.com/faultline/faultline/index/internal/lang/typescript"
)

// Code is like Text, and also names the language. Of a component it keeps only
// the scripts, where they stand.
func (s *Snapshot) Code(ctx context.Context, path string) (code []byte, language string, err error) {
	if code, err = s.Text(ctx, path); err != nil {
		return nil, "", err
	}
	if language = s.Graph().File(path).Language; language == "component" {
		code, language = typescript.Scripts(code)
	}
	return code, language, nil
}
