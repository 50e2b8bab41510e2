export const behaviorRoutes = {};
