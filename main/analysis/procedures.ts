export const analysisRoutes = {};
