package server

// RegisteredRoutes lists what the router answers, each as "METHOD PATH".
func (s *Server) RegisteredRoutes() []string {
	var routes []string
	for _, r := range s.router.Routes() {
		routes = append(routes, r.Method+" "+r.Path)
	}
	return routes
}
