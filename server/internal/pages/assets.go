package pages

import (
	"net/http"
	"sync"

	"github.com/labstack/echo/v4"

	"paretoboard/internal/model"
	"paretoboard/server/internal/transport"
	"paretoboard/web"
)

// assetReplies holds the assets by name, so that each is compressed once.
var assetReplies = sync.OnceValue(func() map[string]*transport.Reply {
	replies := map[string]*transport.Reply{}
	for _, asset := range web.Assets {
		header := http.Header{echo.HeaderContentType: {asset.ContentType}, echo.HeaderCacheControl: {"public, max-age=31536000, immutable"}}
		replies[asset.Name] = transport.NewReply(http.StatusOK, header, asset.Body)
	}
	return replies
})

// Asset is a stylesheet, a script or an icon.
func (*Handlers) Asset(c echo.Context) error {
	asset, ok := assetReplies()[c.Param("name")]
	if !ok {
		return model.Errorf(model.NotFound, "this file belongs to another version of the server: reload the page")
	}
	return asset.Send(c)
}
