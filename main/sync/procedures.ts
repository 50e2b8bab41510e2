export const syncRoutes = {};
